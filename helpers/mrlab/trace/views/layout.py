"""How much room the parts of a flow figure need."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from mrlab.messages import tr
from mrlab.trace.views.sketch import Card, Chip, Column, Sketch
from mrlab.trace.views.style import one_line, text_width

# All in points.
MARGIN, PAD = 14, 5
FONT, SMALL, HEADING = 11.5, 10, 13.5
ROW, CHIP, CARD_TOP, CARD_GAP = 20, 17, 21, 10
GAPS = {"map": 32, "combine": 48, "shuffle": 110, "reduce": 28, "output": 26}  # before each
WIDEST_LINE, WIDEST_RECORD = 205, 165
LEADING, MOST_LINES = 14, 4  # of a record that is wrapped


@dataclass
class Frame:
    """Where a card or chip lies."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def middle(self) -> float:
        return self.top + self.height / 2


def step_width(sketch: Sketch) -> float:
    return sum(column_width(column) + GAPS.get(column.stage, 0) for column in sketch.columns)


@lru_cache  # every record that wraps asks for it
def column_width(column: Column) -> float:
    chips = [chip for card in column.cards for chip in card.chips]
    labels = [text for card in column.cards for text in (card.name, card.note)]
    labels += [_remark(chip.hook) for chip in chips if chip.hook]
    rows = [sum(text_widths(chip)) + 24 for chip in chips]
    if column.stage == "input":
        rows = [gutter(column) + text_widths(chip)[1] + 14 for chip in chips]
    needed = max([*rows, *(text_width(text, SMALL) + 8 for text in labels)]) + 2 * PAD
    widest = WIDEST_LINE if column.stage == "input" else WIDEST_RECORD
    headings = text_width(column.title, HEADING, True), text_width(column.amount, SMALL + 0.5)
    return max(min(needed, widest), *headings)


def text_widths(chip: Chip) -> tuple[float, float]:
    key, value = (text_width(one_line(text[:80]), FONT) for text in (chip.key, chip.value))
    return key, value


def gutter(column: Column) -> float:
    """The room for line numbers."""
    return max(text_width(chip.key, SMALL) for card in column.cards for chip in card.chips) + 3


def card_lines(card: Card) -> list[Chip | str]:
    """A card's lines: its chips, with a remark above those of a hook, and its note below."""
    lines: list[Chip | str] = []
    for hook, chips in groupby(card.chips, lambda chip: chip.hook):
        lines += [_remark(hook)] if hook else []
        lines += chips
    return lines + [card.note] * bool(card.note)


def _remark(hook: str) -> str:
    return tr("from {hook}", hook=hook)


def value_lines(chip: Chip, column: Column) -> list[str]:
    """A chip's value in lines. The first is beside the key, and the last has all the rest."""
    if not chip.wraps:
        return [chip.value]
    room = column_width(column) - 2 * PAD
    if column.stage == "input":
        return _wrap(chip.value, room - gutter(column) - 9, 0)
    return _wrap(chip.value, room - 10, text_widths(chip)[0] + 8)


def _wrap(text: str, room: float, indent: float) -> list[str]:
    """The text in lines, broken after commas and tabs so that a name stays with its value."""
    lines = [""]
    for piece in re.split(r"(?<=, )|(?<=\t)", text):
        start = indent if len(lines) == 1 else 0
        fits = text_width(one_line(lines[-1] + piece).rstrip(), FONT) <= room - start + 0.01
        if not fits and (lines[-1] or start):
            if len(lines) == MOST_LINES:
                lines[-1] += piece
                break
            lines.append("")
        lines[-1] += piece
    return [line.removesuffix(" ") for line in lines]


def line_height(line: Chip | str, column: Column) -> float:
    return ROW + (0 if isinstance(line, str) else LEADING * (len(value_lines(line, column)) - 1))


def card_height(card: Card, column: Column) -> float:
    return CARD_TOP + sum(line_height(line, column) for line in card_lines(card)) + PAD - 2


def lane_heights(side: list[Column]) -> dict[int, float]:
    """For each task on one side of the shuffle, the height of its tallest card."""
    lanes: dict[int, float] = {}
    for column in side:
        for card in column.cards:
            lanes[card.tasks[0]] = max(lanes.get(card.tasks[0], 0), card_height(card, column))
    return dict(sorted(lanes.items()))
