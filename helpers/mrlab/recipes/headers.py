"""Which row of a table is its header, and which of its columns a recipe reads."""

import re
from itertools import islice
from typing import NamedTuple

Rows = list[list[str]]

ID_NAMES = {"id", "docid", "doc_id", "post_id", "song_id", "编号", "序号"}
TITLE_NAMES = {"title", "标题", "歌名"}
BODY_NAMES = {"text", "content", "文本", "内容", "正文"}
TEXT_NAMES = TITLE_NAMES | BODY_NAMES | {"post"}
# These name a text only where no name above does: a table may have a text and a comment.
PROSE_NAMES = {"body", "comment", "description", "lyrics", "review", "评论", "歌词"}
WORD_NAMES = {"word", "词", "词语", "单词"}
COUNT_NAMES = {"count", "frequency", "次数", "词频"}

NUMBER = re.compile(r"[-+]?\d[\d.,]*([Ee][-+]?\d+)?")
ID_OR_NUMBER = re.compile(r"\W?\d.*|[A-Za-z_-]{1,3}\d+")  # 30, 1 200, p7
TOP = 20  # the header is among this many rows that have cells


class Layout(NamedTuple):
    """The names of the two columns that a recipe wants."""

    first: set[str]
    second: set[str]


WORD_AND_COUNT = Layout(WORD_NAMES, COUNT_NAMES)
ID_AND_TITLE = Layout(ID_NAMES, TITLE_NAMES)
ID_AND_TEXT = Layout(ID_NAMES, BODY_NAMES)
DOCUMENTS = Layout(ID_NAMES, TEXT_NAMES)
HEADERS = [WORD_AND_COUNT, DOCUMENTS]


def named(names: list[str], *kinds: set[str]) -> list[int]:
    """The column of each kind, if there is exactly one of each."""
    found = [[n for n, name in enumerate(names) if name.strip().lower() in kind] for kind in kinds]
    return [columns[0] for columns in found] if all(len(each) == 1 for each in found) else []


def names_both(first: str, second: str, layout: Layout) -> bool:
    """Whether a line's two fields are a header, in the order that the recipes read."""
    return first.lower() in layout.first and second.lower() in layout.second


def is_header(row: list[str]) -> bool:
    cells = {cell.strip().lower() for cell in row}
    return any(cells & a and cells & b for a, b in HEADERS)


def has_a_name(row: list[str]) -> bool:
    return any(cell.strip().lower() in kind for cell in row for each in HEADERS for kind in each)


def numbers(row: list[str]) -> list[int]:
    """The columns in which the row has a number."""
    return [column for column, cell in enumerate(row) if NUMBER.fullmatch(cell)]


def find_header(rows: Rows) -> int:
    """The index of the header, which may have a title or notes above it."""
    top = list(islice((number for number, row in enumerate(rows) if any(row)), TOP))
    for number in top:
        if is_header(rows[number]) or _heads_one_column(rows, number):
            return number
    # A title fills one cell, so it stands out only in a table of several columns.
    wide = [number for number in top if any(rows[number][1:])]
    return (wide if 2 * len(wide) >= len(top) else top)[0] if top else 0


def _heads_one_column(rows: Rows, number: int) -> bool:
    """Whether a row is a header of one column. An empty row must part it from a title."""
    cells = [cell.lower() for cell in rows[number] if cell]
    return len(cells) == 1 and cells[0] in TEXT_NAMES and not (number and any(rows[number - 1]))


def two_columns(names: list[str], layout: Layout) -> list[int]:
    """The columns to read, in order, or none if their names don't tell."""
    for kinds in (layout, DOCUMENTS):
        if columns := named(names, *kinds):
            return columns
    # One name that we know settles both, but counts are no documents.
    if is_pair_of_names(names) and not named(names, *WORD_AND_COUNT):
        if first := named(names, ID_NAMES) or named(names, WORD_NAMES):
            return [first[0], 1 - first[0]]
        for kind in (BODY_NAMES, layout.second, PROSE_NAMES):
            if second := named(names, kind):
                return [1 - second[0], second[0]]
    return []


def text_columns(names: list[str]) -> list[int]:
    """The columns whose words are counted, or none if their names don't tell."""
    if len(names) == 2 and not is_pair_of_names(names):
        return []
    for kind in (BODY_NAMES, TEXT_NAMES, PROSE_NAMES):
        if columns := [column for column, name in enumerate(names) if name.lower() in kind]:
            return columns
    return [1 - column for column in named(names, ID_NAMES) if len(names) == 2]


def is_pair_of_names(names: list[str]) -> bool:
    """Whether a row is two names, and not data such as word,30 or p1,text."""
    return len(names) == 2 and not any(map(ID_OR_NUMBER.fullmatch, names))
