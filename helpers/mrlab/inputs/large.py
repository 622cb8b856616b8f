"""An input that is never held in memory. It is read again, in blocks, for each use."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mrlab.errors import InputError
from mrlab.host.progress import byte_bar
from mrlab.host.streams import Blocks, as_file
from mrlab.inputs.compression import stamp
from mrlab.inputs.decoding import read_lines
from mrlab.messages import tr


class Place(NamedTuple):
    """Where a file lies in HDFS."""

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
    header_lines: int = 0

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        with byte_bar(tr("Reading"), self.size) as counted:
            for block in counted(self.read()):
                digest.update(block)
        return digest.hexdigest()

    def open(self) -> BinaryIO:
        return as_file(self.read())


def read_again(path: Path, encoding: str, first_stamp: tuple[int, int]) -> Blocks:
    """A file's lines. They must be the same at each reading, so a change is an error."""
    _check_unchanged(path, first_stamp)
    yield from read_lines(path, encoding)
    _check_unchanged(path, first_stamp)


def _check_unchanged(path: Path, first_stamp: tuple[int, int]) -> None:
    if stamp(path) != first_stamp:
        raise InputError.tr("{path} has changed since the run began. Run the job again.", path=path)
