"""Checks of `id<TAB>text` lines, made before any job starts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from mrlab.errors import InputError, warn
from mrlab.inputs import Text
from mrlab.messages import deferred, plural, tr
from mrlab.recipes.headers import DOCUMENTS, PROSE_NAMES, has_a_name, names_both
from mrlab.recipes.rows import InputRow, LineMessages, RowFile, read_rows, split_lines, tidied

DIGIT = re.compile(r"\d")
DOCUMENT_LINES = LineMessages(
    deferred("{place}: there is no id before the tab."),
    deferred("{place}: no tab in {line!r}. Each line must be id<TAB>text."),
)
Shape = tuple[bool, bool]  # of an id: whether it has a digit, and whether it has a space


@dataclass
class Survey:
    """What the checks need to know of one file. Each row here is the first of its kind."""

    first: InputRow | None = None
    header: InputRow | None = None
    tabbed: InputRow | None = None
    empty: dict[Shape, InputRow] = field(default_factory=dict)
    filled: set[Shape] = field(default_factory=set)
    rows: int = 0
    empty_rows: int = 0
    numbered_ids: int = 0
    numbers_as_texts: int = 0
    prose_ids: int = 0  # in characters, as is the next
    texts: int = 0

    def add(self, row: InputRow) -> None:
        numbered, spaced = bool(DIGIT.search(row.first)), " " in row.first
        self.first = self.first or row
        self.rows += 1
        self.numbered_ids += numbered
        if names_both(row.first, row.rest, DOCUMENTS):
            self.header = self.header or row
        if "\t" in row.rest:
            self.tabbed = self.tabbed or row
        if not row.rest:
            self.empty.setdefault((numbered, spaced), row)
            self.empty_rows += 1
            return
        self.filled.add((numbered, spaced))
        self.numbers_as_texts += row.rest.isdecimal() and not row.first.isdecimal()
        self.prose_ids += len(row.first) if spaced or not row.first.isascii() else 0
        self.texts += len(row.rest)


def check_documents(texts: Sequence[Text]) -> list[Text]:
    """Check files of `id<TAB>text`, and return them tidied. Only ids are kept in memory."""
    files = [tidied(text, DOCUMENTS) for text in texts]
    ids: set[str] = set()
    for file in files:
        survey = Survey()
        for row in read_rows(file, DOCUMENT_LINES):
            if row.first in ids:
                raise _repeated_id(row, files)
            ids.add(row.first)
            survey.add(row)
        _check_file(file, survey)
    return [file.text for file in files]


def _repeated_id(row: InputRow, files: list[RowFile]) -> InputError:
    rows = (each for file in files for _, each in split_lines(file.text))
    earlier = next(each for each in rows if each.first == row.first)
    return InputError(
        tr(
            "{place}: the id {id!r} is already used at {earlier}.",
            place=row.place,
            id=row.first,
            earlier=earlier.place,
        )
    )


def _check_file(file: RowFile, survey: Survey) -> None:
    if not file.is_result:
        _check_notes(survey)
    if not file.header_lines:  # a header settles these doubts
        if not file.is_result:
            _check_header(survey)
        _check_tabs(survey)
        _check_order(survey)
    if survey.empty:
        warn(
            plural(
                survey.empty_rows,
                "{place} has no text, and was read as an empty document.",
                "{count} lines have no text, and were read as empty documents. The first is "
                "{place}.",
                place=next(iter(survey.empty.values())).place,
            )
        )


def _check_notes(survey: Survey) -> None:
    """Refuse a header, a title or a note among the rows. It would change every TF-IDF weight."""
    if row := survey.header:
        raise InputError(
            tr(
                "{place}: {id!r} looks like a header, not an id. Delete the line.",
                place=row.place,
                id=row.first,
            )
        )
    for shape, row in survey.empty.items():
        is_on_top = row is survey.first and not DIGIT.search(row.first)
        if survey.filled and (is_on_top or shape not in survey.filled):
            raise InputError(
                tr(
                    "{place}: {id!r} has no text, and looks like a title or a note. If it is, "
                    "delete it. If it is an empty document, give it the text -",
                    place=row.place,
                    id=row.first[:60],
                )
            )


def _check_header(survey: Survey) -> None:
    if not (row := survey.first) or DIGIT.search(row.first):
        return
    is_named = has_a_name([row.first, row.rest]) or row.rest.lower() in PROSE_NAMES
    if is_named or 0 < survey.numbered_ids == survey.rows - 1:
        raise _doubt(
            tr(
                "{place}: {id!r} looks like a header, not an id. Delete the line.",
                place=row.place,
                id=row.first[:60],
            )
        )


def _check_tabs(survey: Survey) -> None:
    if row := survey.tabbed:
        raise _doubt(
            tr(
                "{place} holds more than one tab, so a third column would be read as text. Keep "
                "only the id and the text.",
                place=row.place,
            )
        )


def _check_order(survey: Survey) -> None:
    if not survey.first or not survey.filled:
        return
    place = survey.first.place
    if survey.numbers_as_texts == survey.rows - survey.empty_rows:
        raise _doubt(
            tr(
                "{place}: every text is a number. The id comes first, and then the text.",
                place=place,
            )
        )
    if survey.prose_ids > survey.texts:
        raise _doubt(
            tr(
                "{place}: the ids look like texts. The id comes first, and then the text.",
                place=place,
            )
        )


def _doubt(problem: str) -> InputError:
    return InputError(
        tr(
            "{problem} If the lines are right as they are, add the header id<TAB>text as the "
            "first line.",
            problem=problem,
        )
    )
