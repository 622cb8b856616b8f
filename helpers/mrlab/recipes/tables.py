"""Read a .csv or .xlsx table for a recipe: the right columns, as lines of text."""

from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from mrlab.errors import InputError, warn
from mrlab.inputs import InputFile, input_file, join_cells, read_file
from mrlab.messages import deferred, plural, tr
from mrlab.recipes.headers import (
    WORD_AND_COUNT,
    Layout,
    Rows,
    find_header,
    is_pair_of_names,
    named,
    numbers,
    text_columns,
    two_columns,
)
from mrlab.recipes.sheets import is_table, read_cells


@dataclass(frozen=True)
class Sheet:
    """A table, less its title and its empty columns."""

    path: Path
    header_line: int
    names: list[str]
    body: Rows


def read_input(path: Path, encoding: str, layout: Layout | None) -> InputFile:
    """A text file as it is, or a table's columns: two for a `layout`, or else those of text."""
    if not is_table(path):
        return read_file(path, encoding)
    sheet = _read_sheet(path, encoding)
    columns = two_columns(sheet.names, layout) if layout else text_columns(sheet.names)
    if layout is WORD_AND_COUNT and not named(sheet.names, *layout):
        columns = _word_and_number(sheet) or columns
    if sheet.names and not columns:
        raise _no_header(sheet, layout)
    return _as_lines(sheet, columns)


def _word_and_number(sheet: Sheet) -> list[int]:
    """The columns of words and counts, under a header of any two names that are no numbers."""
    if not is_pair_of_names(sheet.names) or not all(sheet.names):
        return []
    counts = list({0, 1}.intersection(*(numbers(row) for row in sheet.body if all(row))))
    return [1 - counts[0], counts[0]] if len(counts) == 1 else []


def _no_header(sheet: Sheet, layout: Layout | None) -> InputError:
    if not layout:
        message = deferred(
            "{place}: the header must say which column to read, but it reads {names}. Give "
            "the name text to each column to read. If this row is data, add a header above it."
        )
    elif len(sheet.names) != 2:
        message = deferred(
            "{place}: the header row must name exactly two columns, but it reads {names}. "
            "Among more columns, name the two to read id and text, or word and count. A .csv "
            "must have commas, semicolons or tabs."
        )
    else:
        message = deferred(
            "{place}: {names} may be data or a header. If it is data, add a header above it: id "
            "and text, or word and count. If it is the header, give the columns those names."
        )
    place = tr("{file}, line {line}", file=sheet.path, line=sheet.header_line)
    return InputError.tr(message, place=place, names=[name[:60] for name in sheet.names])


def _check_notes(path: Path, rows: Rows, header: int) -> None:
    """Refuse data above the header, which a sort can leave there, and warn of other notes."""
    above = rows[header - 1] if header else []
    below = next(filter(any, rows[header + 1 :]), above)
    if sum(map(bool, above)) > 1 and numbers(above) == numbers(below):
        raise InputError.tr(
            "{path}, line {line} is the header, but the row above it looks like data. Move "
            "the header to the top. If that row is a note, leave an empty row below it.",
            path=path,
            line=header + 1,
        )
    if any(sum(map(bool, row)) > 1 for row in rows[:header]):  # more than a title
        warn(
            tr(
                "{path}, line {line} is the header. All above it was left out.",
                path=path,
                line=header + 1,
            )
        )


def _read_sheet(path: Path, encoding: str) -> Sheet:
    rows = read_cells(path, encoding) or [[]]
    header = find_header(rows)
    _check_notes(path, rows, header)
    width = len(rows[header])
    table = [_fitted(row, width, path, n) for n, row in enumerate(rows[header:], header + 1)]
    columns = filter(any, zip_longest(*table, fillvalue=""))
    names, *body = [list(row) for row in zip(*columns, strict=True)] or [[]]
    return Sheet(path, header + 1, names, body)


def _fitted(row: list[str], width: int, path: Path, line: int) -> list[str]:
    if width == 1:  # a table of one column has no separator, so its commas are text
        return [", ".join(row)]
    if any(row[width:]):
        raise InputError.tr(
            "{path}, line {line} has more cells than the header. If a cell holds the mark "
            "that separates cells, such as a comma, put that cell in double quotes.",
            path=path,
            line=line,
        )
    return row[:width]


def _as_lines(sheet: Sheet, columns: list[int]) -> InputFile:
    """The columns as a text file. Blank lines stand for the header, to keep the line numbers."""
    if unread := [name for column, name in enumerate(sheet.names) if column not in columns]:
        warn(
            plural(
                len(unread),
                "{path}: left out the column {names}.",
                "{path}: left out the columns {names}.",
                path=sheet.path,
                names=", ".join(map(repr, unread)),
            )
        )
    lines = (join_cells(row[column] for column in columns) + "\n" for row in sheet.body)
    text = "\n" * sheet.header_line + "".join(lines)
    return input_file(sheet.path, text.encode(), sheet.header_line)
