"""The flow figure: a step from left to right, with a line for each record or a band for many."""

from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from matplotlib.figure import Figure

from mrlab.trace.views import layout, table
from mrlab.trace.views.canvas import Canvas
from mrlab.trace.views.layout import (
    CARD_GAP,
    CARD_TOP,
    CHIP,
    FONT,
    HEADING,
    LEADING,
    MARGIN,
    PAD,
    ROW,
    SMALL,
    Frame,
)
from mrlab.trace.views.sketch import Card, Chip, Column, Sketch
from mrlab.trace.views.style import BLUE, GREY, PANEL, RULE, paler, text_width

WIDEST_BAND = 56  # points
MAP_SIDE = ("input", "map", "combine")


class Panel(NamedTuple):
    title: str
    sketch: Sketch
    notes: list[str]


def draw(panels: list[Panel], contents: table.Table | None = None) -> Figure:
    """The figure: one panel below another, under a table of all steps if some have no panel."""
    canvas, top = Canvas(), 4.0
    texts = [text_width(note, SMALL + 0.5) for panel in panels for note in panel.notes]
    width = max(420, *texts, *(layout.step_width(panel.sketch) for panel in panels))
    if contents:
        width = max(width, table.width(contents))
        top = table.draw(canvas, contents, top, width)
    for number, (title, sketch, notes) in enumerate(panels):
        if number or contents:
            canvas.curve((MARGIN, top), (MARGIN + width, top), color=RULE, linewidth=0.8)
        canvas.text((MARGIN, top + 17), title, FONT + 0.5, width, color=GREY)
        top = _Step(canvas, sketch).draw(top + 42, width) + 4
        for note in notes:
            canvas.text((MARGIN, top + 12), note, SMALL + 0.5, width)
            top += 17
        top += 10
    return canvas.finish(width + 2 * MARGIN, top)


class _Step:
    def __init__(self, canvas: Canvas, sketch: Sketch) -> None:
        self.canvas, self.sketch = canvas, sketch
        self.chips: dict[int, Frame] = {}
        self.cards: dict[tuple[str, int], Frame] = {}

    def draw(self, top: float, width: float) -> float:
        """Draw the step, and return the height at which it ends."""
        columns = self.sketch.columns
        shuffled = any(column.stage == "shuffle" for column in columns)
        sides = [
            list(side) for _, side in groupby(columns, lambda c: shuffled and c.stage in MAP_SIDE)
        ]
        lanes = [layout.lane_heights(side) for side in sides]
        height = max(sum(side.values()) + CARD_GAP * (len(side) - 1) for side in lanes)
        spare = min(60, (width - layout.step_width(self.sketch)) / (len(columns) - 1))
        left = float(MARGIN)
        for side, heights in zip(sides, lanes, strict=True):
            for column in side:
                left += 0 if column is columns[0] else layout.GAPS[column.stage] + spare
                frame = Frame(left, top + 30, layout.column_width(column), height)
                self._heading(column, frame, top)
                self._column(column, frame, heights)
                left = frame.right
        if self.sketch.whole:
            self._links()
        else:
            self._bands()
        return top + 30 + height

    def _heading(self, column: Column, frame: Frame, top: float) -> None:
        centre, text = frame.left + frame.width / 2, self.canvas.text
        text((centre, top), column.title, HEADING, frame.width, bold=True, ha="center")
        text((centre, top + 17), column.amount, SMALL + 0.5, frame.width, color=GREY, ha="center")

    def _column(self, column: Column, frame: Frame, lanes: dict[int, float]) -> None:
        """Draw a stage's cards, each centred in its task's lane. The lanes share the height."""
        slack = (frame.height - sum(lanes.values()) - CARD_GAP * (len(lanes) - 1)) / len(lanes)
        middles, top = {}, frame.top
        for task, height in lanes.items():
            middles[task] = top + (height + slack) / 2
            top += height + slack + CARD_GAP
        for number, card in enumerate(column.cards):
            height = layout.card_height(card, column)
            place = Frame(frame.left, middles[card.tasks[0]] - height / 2, frame.width, height)
            self.cards[column.stage, number] = place
            self._card(column, card, place)

    def _card(self, column: Column, card: Card, frame: Frame) -> None:
        canvas, room = self.canvas, frame.width - 2 * PAD
        fill = "white" if column.stage in ("input", "output") else PANEL  # files, and tasks
        canvas.box((frame.left, frame.top), frame.width, frame.height, 6, fc=fill, ec=RULE, lw=1)
        canvas.text((frame.left + PAD + 2, frame.top + 11), card.name, SMALL, room, color=GREY)
        top = frame.top + CARD_TOP
        for line in layout.card_lines(card):
            height = layout.line_height(line, column)
            row = Frame(frame.left + PAD, top, room, height - (ROW - CHIP))
            top += height
            if isinstance(line, str):
                at = (row.left + room / 2, row.middle)
                canvas.text(at, line, SMALL, room, color=GREY, ha="center")
                continue
            self.chips[line.id] = row
            values = layout.value_lines(line, column)
            if line.colour:
                self._record(replace(line, value=values[0]), values[1:], line.colour, row)
            else:
                self._input_line(line.key, values, row, layout.gutter(column))

    def _input_line(self, number: str, lines: list[str], row: Frame, gutter: float) -> None:
        text, left, first = self.canvas.text, row.left + gutter, row.top + CHIP / 2
        text((left, first), number, SMALL, gutter, color=GREY, ha="right")
        for index, line in enumerate(lines):
            text((left + 7, first + LEADING * index), line, FONT, row.right - left - 9)

    def _record(self, chip: Chip, more: list[str], colour: str, row: Frame) -> None:
        """Draw a record's chip. `more` holds the further lines of a value that is wrapped."""
        canvas, fill, first = self.canvas, paler(colour, 0.72), row.top + CHIP / 2
        corner, right = (row.left, row.top), row.right - 5
        canvas.box(corner, row.width, row.height, 4, fc=fill, ec=colour, lw=1, zorder=2.5)
        room, (key, value) = row.width - (18 if chip.value else 10), layout.text_widths(chip)
        key_room = min(key, max(room - value, room * 0.62))
        canvas.text((row.left + 5, first), chip.key, FONT, key_room)
        canvas.text((right, first), chip.value, FONT, room - key_room, ha="right")
        for index, line in enumerate(more, 1):
            canvas.text((right, first + LEADING * index), line, FONT, row.width - 10, ha="right")

    def _links(self) -> None:
        for column in self.sketch.columns:
            for chip in (chip for card in column.cards for chip in card.chips):
                end = self.chips[chip.id]
                for start in (self.chips[parent] for parent in chip.parents):
                    self.canvas.curve(
                        (start.right, start.middle),
                        (end.left, end.middle),
                        color=chip.colour,
                        linewidth=1.8 if column.stage == "shuffle" else 1.2,
                        linestyle=(0, (2, 2)) if chip.hook else "solid",
                        zorder=2,
                    )

    def _bands(self) -> None:
        """Draw the bands between cards, all on one scale and stacked about each card's middle."""
        flows = [
            ((before.stage, i), (column.stage, j), records)
            for before, column in pairwise(self.sketch.columns)
            for i, j, records in column.flows
        ]
        leaving: Counter[tuple[str, int]] = Counter()
        arriving: Counter[tuple[str, int]] = Counter()
        for source, target, records in flows:
            leaving[source] += records
            arriving[target] += records
        scales = (
            min(WIDEST_BAND, self.cards[card].height - 10) / records
            for card, records in (leaving | arriving).items()
        )
        scale = min(scales, default=0)
        starts = {card: self.cards[card].middle - n * scale / 2 for card, n in leaving.items()}
        ends = {card: self.cards[card].middle - n * scale / 2 for card, n in arriving.items()}
        for source, target, records in flows:
            width = records * scale
            self.canvas.curve(
                (self.cards[source].right, starts[source] + width / 2),
                (self.cards[target].left, ends[target] + width / 2),
                color=self.sketch.colour or BLUE,
                linewidth=max(1.2, width),
                alpha=0.4,
                zorder=0.5,
            )
            starts[source] += width
            ends[target] += width
