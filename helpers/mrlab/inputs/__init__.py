"""Users' files become UTF-8 lines here, once, so that both engines see the same lines."""

from __future__ import annotations

import codecs
import hashlib
import io
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import Any, BinaryIO

from mrlab.errors import InputError
from mrlab.host.streams import Blocks, as_gzip, blocks, line_blocks
from mrlab.inputs.compression import is_gzip, read_bytes, stamp, unpacked_size, unpacked_suffix
from mrlab.inputs.decoding import decode
from mrlab.inputs.folders import find_files
from mrlab.inputs.large import LargeFile, read_lines
from mrlab.messages import plural, tr

__all__ = [
    "HdfsInput",
    "Input",
    "InputFile",
    "LargeFile",
    "Text",
    "find_files",
    "in_memory",
    "input_file",
    "is_hdfs",
    "join_cells",
    "large_file",
    "lines",
    "read_file",
    "rewritten",
    "stored_blocks",
    "unpacked_size",
    "whole_file",
]


@dataclass(frozen=True)
class InputFile:
    """Lines of UTF-8, each ended by LF."""

    name: str  # what messages call it
    uri: str  # what a task finds in mapreduce.map.input.file
    data: bytes
    header_lines: int = 0  # blank lines at the top that stand for a table's header
    splittable: bool = True  # Hadoop gives the whole of a .gz to one map task
    whole: bytes | None = None  # for mapper_raw, the file itself: `data` then only names it

    @property
    def size(self) -> int:
        return len(self.data)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def open(self) -> BinaryIO:
        return io.BytesIO(self.data)

    @cached_property
    def stored_size(self) -> int:
        """Its size in HDFS, from which Hadoop plans the splits."""
        return self.size if self.splittable else sum(map(len, stored_blocks(self)))

    @property
    def local_name(self) -> str:
        """Its name for mapper_raw. As in mrjob, it is unpacked and keeps its kind."""
        return f"mrlab-input{unpacked_suffix(Path(self.name))}"

    def __repr__(self) -> str:
        count = self.data.count(b"\n")
        return plural(count, "<{name}: {count} line>", "<{name}: {count} lines>", name=self.name)


@dataclass(frozen=True)
class HdfsInput:
    """Files that are already on the cluster, and are read there as they are."""

    uri: str


def is_hdfs(path: object) -> bool:
    return isinstance(path, str) and path.startswith("hdfs://")


Text = InputFile | LargeFile  # an input whose lines we can read
Input = Text | HdfsInput


def stored_blocks(file: Text) -> Blocks:
    """The file as a cluster gets it."""
    return blocks(file.open()) if file.splittable else as_gzip(blocks(file.open()))


def in_memory(file: Text) -> InputFile:
    if isinstance(file, InputFile):
        return file
    return InputFile(file.name, file.uri, b"".join(file.read()), splittable=file.splittable)


def rewritten(file: Text, change: Callable[[bytes], bytes]) -> Text:
    """The file after `change`, which is given whole lines."""
    if isinstance(file, InputFile):
        return replace(file, data=change(file.data))
    return replace(file, read=partial(_rewrite, file, change), place=None)


def _rewrite(file: LargeFile, change: Callable[[bytes], bytes]) -> Blocks:
    yield from map(change, line_blocks(file.open()))


def lines(text: Any, *, name: str = "lines.txt") -> InputFile:
    """An input made of a string, a list of strings, or a DataFrame's rows joined by tabs."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(text, pandas.DataFrame):
        cells = text.astype(object).where(text.notna(), "")
        text = map(join_cells, cells.itertuples(index=False))
    if not isinstance(text, str):
        text = "".join(_check_line(line).removesuffix("\n") + "\n" for line in text)
    return InputFile(name, f"file:///{name}", _with_line_feeds(text.encode()))


def _check_line(line: Any) -> str:
    if not isinstance(line, str):
        raise InputError(tr("mrlab.lines() takes strings, but was given {line!r}.", line=line))
    return line


def join_cells(row: Iterable[Any]) -> str:
    """One line for one row of a table: a tab or line break inside a cell becomes a space."""
    return "\t".join(" ".join(str(cell).replace("\t", " ").splitlines()) for cell in row)


def read_file(path: Path, encoding: str) -> InputFile:
    # As text, a file may take four times its size, so that is never kept or copied.
    return input_file(path, decode(read_bytes(path), path, encoding).encode())


def large_file(path: Path, encoding: str, size: int) -> LargeFile:
    read = partial(read_lines, path.absolute(), encoding, stamp(path))
    return LargeFile(str(path), _uri(path), read, size, splittable=not is_gzip(path))


def whole_file(file: Path | InputFile) -> InputFile:
    """A file for mapper_raw. It may hold any bytes, and its task reads one line: its name."""
    if isinstance(file, Path):
        file = replace(input_file(file, b""), data=read_bytes(file))
    if file.whole is not None:
        return file
    name = PurePath(file.name).name.encode(errors="replace")
    line = b" ".join(name.splitlines()) + b"\n"
    return replace(file, data=line, splittable=False, whole=file.data)


def input_file(path: Path, utf8: bytes) -> InputFile:
    while utf8.startswith(codecs.BOM_UTF8):
        utf8 = utf8.removeprefix(codecs.BOM_UTF8)
    return InputFile(str(path), _uri(path), _with_line_feeds(utf8), splittable=not is_gzip(path))


def _uri(path: Path) -> str:
    return f"file:///{path.absolute().as_posix().removeprefix('/')}"


def _with_line_feeds(data: bytes) -> bytes:
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data + b"\n" if data and not data.endswith(b"\n") else data
