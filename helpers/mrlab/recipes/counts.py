"""Checks of `word<TAB>count` lines, made before any job starts."""

import io
import re
from collections.abc import Sequence
from decimal import Decimal

from mrlab.errors import InputError
from mrlab.inputs import Text, rewritten
from mrlab.messages import deferred
from mrlab.recipes.headers import WORD_AND_COUNT
from mrlab.recipes.rows import InputRow, LineMessages, is_result, read_rows, tidied

TOTAL_NAMES = {"total", "grand total", "totals", "sum", "合计", "总计", "总数", "总和"}
WHOLE_NUMBER = re.compile(r"-?[0-9]{1,4000}")  # Python converts no longer one
SPREADSHEET_NUMBER = re.compile(r"[-+]?\d{1,100}([.,]\d{1,100})?([Ee][-+]?\d{1,3})?")
GROUPED_NUMBER = re.compile(r"[-+]?(?!0)\d{1,3}([.,'’\s]\d{3})+")  # is 1.000 one?
COUNT_LINES = LineMessages(
    deferred("{place}: there is no word before the tab."),
    deferred("{place}: no tab in {line!r}. Each line must be word<TAB>count."),
)


def check_counts(files: Sequence[Text]) -> list[Text]:
    """Check files of `word<TAB>count`, and return them with each count in digits alone."""
    return [_with_plain_counts(tidied(file, WORD_AND_COUNT)) for file in files]


def _with_plain_counts(file: Text) -> Text:
    total, is_plain = 0, True
    first, first_count, number = None, 0, 0
    for number, row in enumerate(read_rows(file, COUNT_LINES), 1):
        if WHOLE_NUMBER.fullmatch(row.rest):
            count = int(row.rest)
        else:
            count, is_plain = _spreadsheet_count(row), False
        if number == 1:
            first, first_count = row, count
        if number > 2 and count == total:
            _refuse_total(file, row)
        total += count
    if first and number > 2 and 2 * first_count == total:
        _refuse_total(file, first)
    return file if is_plain else rewritten(file, _respelt)


def _refuse_total(file: Text, row: InputRow) -> None:
    """Refuse a row whose count is the sum of the others, if it is named like a total."""
    if row.first.lower().rstrip(":： ") in TOTAL_NAMES and not is_result(file):
        raise InputError.tr(
            "{place}: {word!r} looks like a total of other rows. If it is, delete it. If it "
            "is a word, make it the second row of counts.",
            place=row.place,
            word=row.first,
        )


def _respelt(data: bytes) -> bytes:
    """Lines that have been checked, with each count in digits alone."""
    lines = []
    for line in io.BytesIO(data):
        word, _, count = (field.strip() for field in line.decode().partition("\t"))
        if word and not WHOLE_NUMBER.fullmatch(count):
            line = f"{word}\t{int(_decimal(count))}\n".encode()
        lines.append(line)
    return b"".join(lines)


def _decimal(text: str) -> Decimal:
    return Decimal(text.replace(",", "."))


def _spreadsheet_count(row: InputRow) -> int:
    """A count as a spreadsheet may write it, such as 12.0, 12,0 or 1.2E+01."""
    if GROUPED_NUMBER.fullmatch(row.rest):
        raise InputError.tr(
            "{place}: the count {count!r} has a mark that may separate thousands or decimals. "
            "Write it in digits alone.",
            place=row.place,
            count=row.rest[:60],
        )
    if SPREADSHEET_NUMBER.fullmatch(row.rest):
        number = _decimal(row.rest)
        if number == int(number):
            return int(number)
    raise InputError.tr(
        "{place}: the count {count!r} is not a whole number. Write it in digits alone, with "
        "no quotes. If this line is a header or a note, delete it.",
        place=row.place,
        count=row.rest[:60],
    )
