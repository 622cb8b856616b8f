"""A small table at the top of a flow figure."""

from typing import NamedTuple

from mrlab.trace.views.canvas import Canvas
from mrlab.trace.views.layout import FONT, MARGIN, PAD, ROW, SMALL
from mrlab.trace.views.style import GREY, PANEL, one_line, text_width

GAP, WIDEST_CELL = 22, 360  # points


class Table(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]
    note: str
    numbers: int  # how many columns, from the left, are aligned as numbers


def _column_widths(table: Table) -> list[float]:
    widths = []
    for heading, *cells in zip(table.headings, *table.rows, strict=True):
        needed = [text_width(one_line(cell[:120]), FONT) for cell in cells]
        widths.append(min(WIDEST_CELL, max(text_width(one_line(heading), FONT, True), *needed)))
    return widths


def width(table: Table) -> float:
    columns = _column_widths(table)
    note = 1.05 * text_width(table.note, SMALL + 0.5)  # hinting widens it
    return max(sum(columns) + GAP * (len(columns) - 1) + 2 * PAD, note)


def draw(canvas: Canvas, table: Table, top: float, room: float) -> float:
    """Draw the table, and return the height at which it ends."""
    canvas.text((MARGIN, top + 17), table.title, FONT + 0.5, room, color=GREY)
    columns, top = _column_widths(table), top + 32
    stripe = sum(columns) + GAP * (len(columns) - 1) + 2 * PAD
    for number, row in enumerate([table.headings, *table.rows]):
        if number % 2:
            canvas.box((MARGIN, top), stripe, ROW, 3, fc=PANEL, lw=0)
        left = float(MARGIN + PAD)
        for index, (cell, column) in enumerate(zip(row, columns, strict=True)):
            x, side = (left + column, "right") if index < table.numbers else (left, "left")
            canvas.text((x, top + ROW / 2), cell, FONT, column, bold=not number, ha=side)
            left += column + GAP
        top += ROW
    canvas.text((MARGIN, top + 16), table.note, SMALL + 0.5, room)
    return top + 31
