"""Find a smaller input on which a job still does the same, by delta debugging. Files keep names."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby, islice
from operator import itemgetter

from mrlab.inputs import InputFile

MOST_TRIES = 60  # a count and not a time, so that every machine ends at the same example
MANY_LINES = 1000  # an input of more gets twice the tries
LONG_LINE = 60

Line = tuple[int, bytes]  # with the number of its file


def smaller_inputs(
    files: list[InputFile], keeps: Callable[[list[InputFile]], bool]
) -> Iterator[list[InputFile]]:
    """The files with fewer and fewer lines, for as long as `keeps` holds."""
    for lines in _fewer(_lines(files), lambda rest: keeps(_rebuilt(files, rest))):
        yield _rebuilt(files, lines)


def shrink(files: list[InputFile], shows: Callable[[list[InputFile]], bool]) -> list[InputFile]:
    """The least input found that `shows` a fault: with fewer lines, and long ones halved."""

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


def _fewer(lines: list[Line], shows: Callable[[list[Line]], bool]) -> Iterator[list[Line]]:
    """The lines, and then each shorter list that `shows`. It removes smaller and smaller chunks."""
    yield lines
    size, start = max(len(lines) // 2, 1), 0
    for _ in range(MOST_TRIES * (2 if len(lines) > MANY_LINES else 1)):
        if start >= len(lines) and size > 1:
            size, start = (min(size, len(lines)) + 1) // 2, 0
        if start >= len(lines) or len(lines) == 1:
            break
        rest = lines[:start] + lines[start + size :]
        if rest and shows(rest):
            yield (lines := rest)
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
