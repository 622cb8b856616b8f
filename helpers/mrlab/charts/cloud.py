"""Lay out and paint a word cloud. The wordcloud package would need a compiler on new Pythons."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from mrlab.trace.views.style import BLUE, CJK_FACE, CJK_FILE, GREEN, RED

WIDTH, HEIGHT = 880, 460
CELL = 4  # pixels; words are placed on a grid of these
MARGIN = 2  # cells between words
LARGEST, SMALLEST = 130, 10  # font sizes
FILLED = 0.55  # of the picture, at most
COLOURS = [BLUE, RED, GREEN, "#332288", "#882255"]  # those dark enough for small text


class Placed(NamedTuple):
    word: str
    font: ImageFont.FreeTypeFont
    left: int
    top: int


def lay_out(counts: dict[str, float], seed: int) -> Iterator[Placed]:
    """Place the words, commonest first, each as near to the middle as it fits. Stop when full."""
    taken = np.zeros((HEIGHT // CELL, WIDTH // CELL), dtype=int)
    dice, size = Random(seed), LARGEST
    for word, wanted in _sizes(counts).items():
        size = max(SMALLEST, min(size, wanted))  # no larger than a commoner word that had to shrink
        while not (placed := _place(word, size, taken, dice)):
            if size == SMALLEST:
                return
            size = max(SMALLEST, int(size * 0.9))
        yield placed


def _sizes(counts: dict[str, float]) -> dict[str, int]:
    """Each word's font size, on one scale that leaves room for all."""
    most, font = max(counts.values()), ImageFont.truetype(CJK_FILE, LARGEST, index=CJK_FACE)
    shares = {word: (count / most) ** 0.6 for word, count in counts.items()}
    area = sum(font.getlength(word) * LARGEST * share**2 for word, share in shares.items())
    scale = LARGEST * min(1, (FILLED * WIDTH * HEIGHT / area) ** 0.5)
    return {word: round(scale * share) for word, share in shares.items()}


def _place(word: str, size: int, taken: NDArray[np.int_], dice: Random) -> Placed | None:
    font = ImageFont.truetype(CJK_FILE, size, index=CJK_FACE)
    left, top, right, bottom = map(int, font.getbbox(word))
    height, width = (length // CELL + 1 + MARGIN for length in (bottom - top, right - left))
    rows, columns = _free_corners(taken, height, width)
    if not len(rows):
        return None
    down = (rows + height / 2) / taken.shape[0] - dice.uniform(0.4, 0.6)
    across = (columns + width / 2) / taken.shape[1] - dice.uniform(0.4, 0.6)
    best = np.hypot(down, across).argmin()
    row, column = int(rows[best]), int(columns[best])
    taken[row : row + height, column : column + width] = 1
    return Placed(word, font, column * CELL - left, row * CELL - top)


def _free_corners(taken: NDArray[np.int_], height: int, width: int) -> tuple[NDArray[np.intp], ...]:
    """Every place for a box of this size. A table of running sums gives each box's contents."""
    sums = np.pad(taken.cumsum(0).cumsum(1), (1, 0))
    bands = sums[height:] - sums[:-height]
    return np.nonzero(bands[:, width:] == bands[:, :-width])


def paint(layout: list[Placed]) -> Image.Image:
    image = Image.new("RGB", (WIDTH, HEIGHT), "white")
    for rank, (word, font, left, top) in enumerate(layout):
        ImageDraw.Draw(image).text((left, top), word, COLOURS[rank % len(COLOURS)], font)
    return image
