"""The cells of a .csv or .xlsx file, each as it was typed."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from mrlab.errors import InputError, warn
from mrlab.inputs.compression import read_bytes, unpacked_suffix
from mrlab.inputs.decoding import read_text
from mrlab.messages import tr
from mrlab.recipes.headers import TOP, Rows, has_a_name, is_header

SEPARATORS = ",;\t"  # Excel writes semicolons in much of Europe
SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t ]*(?=[\r\n]|$)', re.IGNORECASE)
# What a broken workbook raises. The SyntaxError is its XML's.
DAMAGE = (ValueError, KeyError, SyntaxError, OSError, zipfile.BadZipFile, zlib.error)


def is_table(path: Path) -> bool:
    return unpacked_suffix(path) in (".csv", ".xlsx")


def read_cells(path: Path, encoding: str) -> Rows:
    """The rows of a table, with each cell stripped. Those of a .csv may differ in length."""
    if unpacked_suffix(path) == ".xlsx":
        rows = _xlsx(path, read_bytes(path))
    else:
        rows = _csv(path, "".join(read_text(path, encoding)).lstrip("\ufeff"))
    return [[cell.strip() for cell in row] for row in rows]


def _csv(path: Path, text: str) -> Rows:
    stated = SEPARATOR_LINE.match(text)  # Excel's own way to name the separator
    lines = list(io.StringIO(text[stated.end() if stated else 0 :], newline=None))
    with _cells_up_to(len(text)):
        separator = stated[1] if stated else _separator(lines)
        return list(_records(path, lines, separator))


@contextmanager
def _cells_up_to(length: int) -> Iterator[None]:
    """Raise the csv module's limit on a cell for a while, as one may hold a whole book."""
    before = csv.field_size_limit(min(length + 1, 2**31 - 1))
    try:
        yield
    finally:
        csv.field_size_limit(before)


def _separator(lines: list[str]) -> str:
    """The mark between cells: that which makes a row a header, or else one in the first row."""
    top = list(islice(filter(str.strip, lines), TOP))
    for line in top:
        for mark in SEPARATORS:
            if is_header(next(csv.reader([line], delimiter=mark, skipinitialspace=True))):
                return mark
    return next((mark for mark in SEPARATORS if top and mark in top[0]), ",")


def _records(path: Path, lines: list[str], separator: str) -> Iterator[list[str]]:
    """The rows of a .csv. A cell of several lines is checked, as a stray quote makes one."""
    # The extra line shows up a quote that opens on the last one.
    reader = csv.reader([*lines, "\n"], delimiter=separator, skipinitialspace=True)
    start = width = 0
    for row in reader:
        width = max(width, len(row))
        span = lines[start : reader.line_num]
        if reader.line_num > start + 1:
            _check_quotes(path, start + 1, span, separator)
            if width > 1 and _look_like_rows(span[1:], separator):
                raise InputError.tr(
                    "{path}, line {line}: a quote opens a cell that goes on to line "
                    "{last_line}. If these lines are separate rows, delete that quote. If "
                    "they are one cell, join them into one line, or save the table as .xlsx.",
                    path=path,
                    line=start + 1,
                    last_line=reader.line_num,
                )
        if span:
            yield row
        start = reader.line_num


def _check_quotes(path: Path, number: int, lines: list[str], separator: str) -> None:
    padding = re.compile(f'" +(?=[{re.escape(separator)}\n])')
    trimmed = (padding.sub('"', line) for line in lines)
    try:
        list(csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise InputError.tr(
            '{path}, line {number}: a cell starts with a quote (") but does not end with one. '
            "Delete that quote, or put the whole cell in quotes and write each quote inside "
            "it twice.",
            path=path,
            number=number,
        ) from None


def _look_like_rows(lines: list[str], separator: str) -> bool:
    """Whether lines in a quoted cell are really rows.

    In prose, a space follows each comma, and no line starts with an id such as p7.
    """
    mark = re.escape(separator)
    row = re.compile(rf"{mark}\S|^[A-Za-z_-]*\d+{mark}")
    marked = [row.search(line) for line in lines if line.strip()]
    last = lines[-1].partition('"')[0]
    return all(marked) and separator in last


def _xlsx(path: Path, data: bytes) -> Rows:
    import pandas as pd

    try:
        # Every cell stays as typed: pandas would make 007 a number and null a missing value.
        sheets = pd.read_excel(
            io.BytesIO(data), None, header=None, dtype=str, na_filter=False, engine="openpyxl"
        )
    except DAMAGE:
        raise InputError.tr(
            "Can't read {path} as a workbook. It may be damaged, have a password, or be "
            "another kind of file. Open it in a spreadsheet program, and save it as .xlsx or "
            ".csv.",
            path=path,
        ) from None
    tables = {name: sheet.to_numpy().tolist() for name, sheet in sheets.items() if not sheet.empty}
    rows = _chosen_sheet(path, tables) if tables else []
    for number, row in enumerate(rows, 1):
        if not all(isinstance(cell, str) for cell in row):
            raise InputError.tr(
                "{path}, line {number}: a cell holds an error, such as #NAME?.",
                path=path,
                number=number,
            )
    return [[_unescaped(cell) for cell in row] for row in rows]


def _chosen_sheet(path: Path, tables: dict[str, Rows]) -> Rows:
    """The rows of the one sheet that holds the table. A cover page may come before it."""
    name, *rivals = _sheets_with(is_header, tables) or _sheets_with(has_a_name, tables) or tables
    others = [other for other in tables if other != name]
    # A table may go on in another sheet, with no header.
    if rivals := rivals or [o for o in others if _width(tables[o]) == _width(tables[name])]:
        raise InputError.tr(
            "{path}: any of the sheets {names} may hold the table. Save each sheet to read "
            "as a .csv file, and name those files.",
            path=path,
            names=[name, *rivals],
        )
    if others:
        warn(
            tr(
                "{path}: read the sheet {name!r}, and left out {others}.",
                path=path,
                name=name,
                others=others,
            )
        )
    return tables[name]


def _width(table: Rows) -> int:
    return max(sum(cell != "" for cell in row) for row in table)


def _sheets_with(test: Callable[[list[str]], bool], tables: dict[str, Rows]) -> list[str]:
    return [
        name
        for name, table in tables.items()
        if any(test(list(map(str, row))) for row in table[:TOP])
    ]


def _unescaped(cell: str) -> str:
    """The cell as it was typed. A workbook has codes such as _x000D_, and two for an emoji."""
    if "_x" not in cell:
        return cell
    from openpyxl.utils.escape import unescape  # type: ignore[import-untyped]

    return str(unescape(cell)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
