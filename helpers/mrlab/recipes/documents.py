"""Checks of `id<TAB>text` lines, made before any job starts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mrlab.errors import InputError, warn
from mrlab.inputs import Text
from mrlab.messages import deferred, plural, tr
from mrlab.recipes.headers import DOCUMENTS, PROSE_NAMES, has_a_name, names_both
from mrlab.recipes.rows import InputRow, LineMessages, is_result, read_rows, split_lines, tidied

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
    return files


def _repeated_id(row: InputRow, files: list[Text]) -> InputError:
    rows = (each for file in files for _, each in split_lines(file))
    earlier = next(each for each in rows if each.first == row.first)
    return InputError.tr(
        "{place}: the id {id!r} is already used at {earlier}.",
        place=row.place,
        id=row.first,
        earlier=earlier.place,
    )


def _check_file(file: Text, survey: Survey) -> None:
    if not is_result(file):
        _check_notes(survey)
    if not file.header_lines and (doubt := next(_doubts(file, survey), None)):
        raise InputError.tr(
            "{problem} If the lines are right as they are, add the header id<TAB>text as the "
            "first line.",
            problem=doubt,
        )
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
    if survey.header:
        raise InputError(_looks_like_a_header(survey.header))
    for shape, row in survey.empty.items():
        is_on_top = row is survey.first and not DIGIT.search(row.first)
        if survey.filled and (is_on_top or shape not in survey.filled):
            raise InputError.tr(
                "{place}: {id!r} has no text, and looks like a title or a note. If it is, "
                "delete it. If it is an empty document, give it the text -",
                place=row.place,
                id=row.first[:60],
            )


def _doubts(file: Text, survey: Survey) -> Iterator[str]:
    """The signs that a file is not `id<TAB>text`. A header would settle each of them."""
    if not (first := survey.first):
        return
    if not is_result(file) and not DIGIT.search(first.first):
        is_named = has_a_name([first.first, first.rest]) or first.rest.lower() in PROSE_NAMES
        if is_named or 0 < survey.numbered_ids == survey.rows - 1:
            yield _looks_like_a_header(first)
    if survey.tabbed:
        yield tr(
            "{place} holds more than one tab, so a third column would be read as text. Keep "
            "only the id and the text.",
            place=survey.tabbed.place,
        )
    if 0 < survey.numbers_as_texts == survey.rows - survey.empty_rows:
        yield tr(
            "{place}: every text is a number. The id comes first, and then the text.",
            place=first.place,
        )
    if survey.prose_ids > survey.texts:
        yield tr(
            "{place}: the ids look like texts. The id comes first, and then the text.",
            place=first.place,
        )


def _looks_like_a_header(row: InputRow) -> str:
    return tr(
        "{place}: {id!r} looks like a header, not an id. Delete the line.",
        place=row.place,
        id=row.first[:60],
    )
