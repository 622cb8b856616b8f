"""Smaller inputs: a sample to audit, and the least that still shows a fault. Names are kept."""

import io
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby, islice, pairwise
from operator import itemgetter
from typing import TypeVar

from mrlab.inputs import InputFile

MOST_FILES, MOST_LINES, MOST_BYTES = 8, 1000, 40_000
STRETCHES = 4
SCALES = (1, 3, 9, 27, 81, 243)  # each sample's size, as a multiple of the first
THINNED = 10  # the scale to which a larger sample is thinned
MOST_TRIES = 60  # a count and not a time, so that every machine ends at the same example
LONG_LINE = 60

Item = TypeVar("Item")
Line = tuple[int, bytes]  # with the number of its file


def line_count(files: list[InputFile]) -> int:
    return sum(file.data.count(b"\n") for file in files)


def larger_samples(files: list[InputFile], seed: int) -> Iterator[list[InputFile]]:
    """Each is larger than the one before, until one is `files` itself or has the last scale."""
    for scale in SCALES:
        if len(files) <= 2 * MOST_FILES * scale and fits(files, scale):
            yield files
            return
        dice = random.Random(seed)
        chosen = sorted(
            sorted(range(len(files)), key=lambda _: dice.random())[: MOST_FILES * scale]
        )
        yield [_stretches(files[number], scale, len(chosen), dice) for number in chosen]


def fits(files: list[InputFile], scale: int) -> bool:
    size = sum(len(file.data) for file in files)
    return line_count(files) <= MOST_LINES * scale and size <= MOST_BYTES * scale


def _stretches(file: InputFile, scale: int, shares: int, dice: random.Random) -> InputFile:
    """Stretches of neighbouring lines, among them the first, which may be a header."""
    lines, size = line_count([file]), len(file.data)
    wanted = min(MOST_LINES, MOST_BYTES * lines // max(size, 1)) * scale // shares
    if wanted >= lines:
        return file
    parts = min(STRETCHES * scale, max(wanted, 2), lines)
    length, region = max(wanted // parts, 1), lines // parts
    starts = [0] + [n * region + int(dice.random() * (region - length)) for n in range(1, parts)]
    gaps = [0] + [after - before - length for before, after in pairwise(starts)]
    unread = io.BytesIO(file.data)  # a list of all the lines would take many times their size
    return replace(file, data=b"".join(b"".join(islice(unread, n, n + length)) for n in gaps))


def thin(files: list[InputFile], keeps: Callable[[list[InputFile]], bool]) -> list[InputFile]:
    """Take out lines that don't matter, until few enough are left to rerun the job many times."""
    if fits(files, THINNED):
        return files
    for lines in _fewer(_lines(files), lambda rest: keeps(_rebuilt(files, rest))):
        if fits(fewer := _rebuilt(files, lines), THINNED):
            break
    return fewer


def shrink(files: list[InputFile], shows: Callable[[list[InputFile]], bool]) -> list[InputFile]:
    """Take out lines, and then halves of long lines, for as long as the fault shows."""

    def still_shows(lines: list[Line]) -> bool:
        fewer = _rebuilt(files, lines)
        return (len(fewer) == 2 or not two_sides) and shows(fewer)

    lines = _lines(files)
    # Two files may be the sides of a join, whose example makes no sense with one of them gone.
    two_sides = len({number for number, _ in lines}) == 2
    *_, fewest = _fewer(lines, still_shows)
    fewest = _shorten(fewest, still_shows)
    return files if fewest == lines else _rebuilt(files, fewest)


def _lines(files: list[InputFile]) -> list[Line]:
    return [(n, line) for n, file in enumerate(files) for line in file.data.splitlines()]


def _rebuilt(files: list[InputFile], lines: list[Line]) -> list[InputFile]:
    return [
        replace(files[number], data=b"".join(line + b"\n" for _, line in own))
        for number, own in groupby(lines, itemgetter(0))
    ]


def _fewer(items: list[Item], shows: Callable[[list[Item]], bool]) -> Iterator[list[Item]]:
    """Delta debugging: try to remove smaller and smaller chunks. It yields each gain."""
    yield items
    size, start = max(len(items) // 2, 1), 0
    for _ in range(MOST_TRIES * (2 if len(items) > MOST_LINES else 1)):
        if start >= len(items) and size > 1:
            size, start = (min(size, len(items)) + 1) // 2, 0
        if start >= len(items) or len(items) == 1:
            break
        rest = items[:start] + items[start + size :]
        if rest and shows(rest):
            yield (items := rest)
        else:
            start += size


def _shorten(lines: list[Line], shows: Callable[[list[Line]], bool]) -> list[Line]:
    for _ in range(MOST_TRIES // 6):
        shorter = next(filter(shows, islice(_halved(lines), 6)), None)
        if shorter is None:
            break
        lines = shorter
    return lines


def _halved(lines: list[Line]) -> Iterator[list[Line]]:
    for place, (number, line) in enumerate(lines):
        head, tab, text = line.decode(errors="replace").rpartition("\t")  # an id stays whole
        if len(text) > LONG_LINE:
            middle = text.find(" ", len(text) // 2, -1) + 1 or len(text) // 2
            for half in (text[:middle].rstrip(), text[middle:]):
                yield [*lines[:place], (number, (head + tab + half).encode()), *lines[place + 1 :]]
