"""Input splits, as Hadoop's FileInputFormat cuts them and its LineRecordReader reads them."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from mrlab.inputs import InputFile
from mrlab.planning.plan import BLOCK_SIZE

SLOP = 1.1  # a file's last split may be a tenth longer, to avoid a tiny one
CHUNK = 2**14


@dataclass(frozen=True)
class Split:
    """A range of bytes, cut with no regard for lines. One map task reads it."""

    number: int
    file: InputFile
    start: int
    length: int

    def lines(self) -> Iterator[bytes]:
        """The lines that begin after `start`, up to one that begins right at the end."""
        return chain.from_iterable(map(bytes.splitlines, self.chunks()))

    def chunks(self) -> Iterator[bytes]:
        """The split's lines with their ends, many at a time."""
        start, end = self._first_byte(), self._end()
        while start < end:
            stop = min(self._next_line(start + CHUNK), end)
            yield self.file.data[start:stop]
            start = stop

    def line_count(self) -> int:
        return self.file.data.count(b"\n", self._first_byte(), self._end())

    def lines_before(self) -> int:
        return self.file.data.count(b"\n", 0, self._first_byte())

    def _first_byte(self) -> int:
        if self.start:
            return self._next_line(self.start)
        return len(codecs.BOM_UTF8) if self.file.data.startswith(codecs.BOM_UTF8) else 0

    def _end(self) -> int:
        return self._next_line(self.start + self.length)

    def _next_line(self, position: int) -> int:
        return self.file.data.find(b"\n", position) + 1 or len(self.file.data)


def split_input(files: list[InputFile], maps: int, min_size: int = 1) -> list[Split]:
    """Aim at `maps` splits. No split spans two files, and the longest gets the first task."""
    goal = sum(file.stored_size for file in files) // max(maps, 1)
    size = max(1, min_size, min(goal, BLOCK_SIZE))
    ranges = [(file, *piece) for file in files for piece in _cut(file, size)]
    ranges.sort(key=lambda piece: -piece[2])
    return [Split(number, *piece) for number, piece in enumerate(ranges)]


def _cut(file: InputFile, size: int) -> Iterator[tuple[int, int]]:
    start, total = 0, file.stored_size
    while file.splittable and (total - start) / size > SLOP:
        yield start, size
        start += size
    yield start, total - start
