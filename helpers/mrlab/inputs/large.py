"""An input that is never held in memory. It is read again, in blocks, for each use."""

import codecs
import hashlib
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, ClassVar, NamedTuple

from mrlab.errors import InputError
from mrlab.host.progress import byte_bar
from mrlab.host.streams import Blocks, as_file
from mrlab.inputs.compression import read_blocks, stamp
from mrlab.inputs.decoding import decode_blocks
from mrlab.messages import tr


class Place(NamedTuple):
    cluster: str  # its name
    path: str


@dataclass(frozen=True, eq=False)
class LargeFile:
    """Lines of UTF-8, each ended by LF, as in an `InputFile`."""

    name: str
    uri: str
    read: Callable[[], Blocks]
    size: int  # roughly: decoding may change it
    splittable: bool = True
    place: Place | None = None  # if a job there can read it as it is
    header_lines: ClassVar[int] = 0

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        with byte_bar(tr("Reading"), self.size) as counted:
            for block in counted(self.read()):
                digest.update(block)
        return digest.hexdigest()

    def open(self) -> BinaryIO:
        return as_file(self.read())


def read_lines(path: Path, encoding: str, first_stamp: tuple[int, int]) -> Blocks:
    """The bytes that `read_file` would give."""
    _check_unchanged(path, first_stamp)
    texts = decode_blocks(read_blocks(path), path, encoding)
    last = b""
    for block in filter(None, _with_line_feeds(texts)):
        while not last and block.startswith(codecs.BOM_UTF8):
            block = block.removeprefix(codecs.BOM_UTF8)
        last = block or last
        yield block
    _check_unchanged(path, first_stamp)
    if last and not last.endswith(b"\n"):
        yield b"\n"


def _with_line_feeds(texts: Iterator[str]) -> Iterator[bytes]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)  # a block may end inside CR LF
    for text in texts:
        yield newlines.decode(text).encode()
    yield newlines.decode("", final=True).encode()


def _check_unchanged(path: Path, first_stamp: tuple[int, int]) -> None:
    if stamp(path) != first_stamp:
        raise InputError(
            tr("{path} has changed since the run began. Run the job again.", path=path)
        )
