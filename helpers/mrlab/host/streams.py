"""Bytes that may not fit in memory, as a file to read or as a series of blocks."""

import io
import zlib
from collections.abc import Generator, Iterator
from typing import Any, BinaryIO

BLOCK = 2**20
Blocks = Generator[bytes, None, None]


class _BlockReader(io.RawIOBase):
    def __init__(self, source: Blocks) -> None:
        self.source, self.rest = source, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.rest = self.rest or memoryview(next(filter(None, self.source), b""))
        size = min(len(buffer), len(self.rest))
        buffer[:size], self.rest = self.rest[:size], self.rest[size:]
        return size

    def close(self) -> None:
        self.source.close()
        super().close()


def as_file(source: Blocks) -> BinaryIO:
    return io.BufferedReader(_BlockReader(source), 2**16)


def blocks(file: BinaryIO) -> Blocks:
    """A file's blocks, all of one size but the last. The file is closed at the end."""
    with file:
        while block := file.read(BLOCK):
            yield block


def line_blocks(file: BinaryIO) -> Blocks:
    """A file's blocks, each of whole lines. The file is closed at the end."""
    with file:
        while block := file.read(BLOCK) + file.readline():
            yield block


def as_gzip(source: Iterator[bytes]) -> Blocks:
    """The same bytes in gzip's format, but not compressed."""
    packer = zlib.compressobj(level=0, wbits=31)
    yield from map(packer.compress, source)
    yield packer.flush()
