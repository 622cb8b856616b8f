"""Users' files become UTF-8 lines here, once, so that both engines see the same lines."""

from __future__ import annotations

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
from mrlab.inputs.compression import is_gzip, read_bytes, stamp, unpacked_suffix
from mrlab.inputs.decoding import read_lines
from mrlab.inputs.large import LargeFile as LargeFile
from mrlab.inputs.large import read_again
from mrlab.messages import plural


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
    return InputFile(file.name, file.uri, b"".join(file.read()), file.header_lines, file.splittable)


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
    data = text.encode().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data += b"\n" if data and not data.endswith(b"\n") else b""
    return InputFile(name, f"file:///{name}", data)


def _check_line(line: Any) -> str:
    if not isinstance(line, str):
        raise InputError.tr("mrlab.lines() takes strings, but was given {line!r}.", line=line)
    return line


def join_cells(row: Iterable[Any]) -> str:
    """One line for one row of a table: a tab or line break inside a cell becomes a space."""
    return "\t".join(" ".join(str(cell).replace("\t", " ").splitlines()) for cell in row)


def read_file(path: Path, encoding: str) -> InputFile:
    return input_file(path, b"".join(read_lines(path, encoding)))


def large_file(path: Path, encoding: str, size: int) -> LargeFile:
    read = partial(read_again, path.absolute(), encoding, stamp(path))
    return LargeFile(str(path), _uri(path), read, size, splittable=not is_gzip(path))


def for_mapper_raw(file: Path | InputFile) -> InputFile:
    """The file as mapper_raw takes it. It may hold any bytes: its task reads only its name."""
    if isinstance(file, Path):
        file = input_file(file, read_bytes(file))
    if file.whole is not None:
        return file
    name = PurePath(file.name).name.encode(errors="replace")
    line = b" ".join(name.splitlines()) + b"\n"
    return replace(file, data=line, splittable=False, whole=file.data)


def input_file(path: Path, data: bytes, header_lines: int = 0) -> InputFile:
    """An input that holds `data`, under the name of the file that it came from."""
    return InputFile(str(path), _uri(path), data, header_lines, splittable=not is_gzip(path))


def _uri(path: Path) -> str:
    return f"file:///{path.absolute().as_posix().removeprefix('/')}"
