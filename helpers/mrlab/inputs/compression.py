"""A file's bytes. As on Hadoop, its name tells whether it is compressed."""

import bz2
import gzip
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from mrlab.errors import InputError
from mrlab.host.streams import BLOCK, Blocks

CODECS: dict[str, Callable[[Path], BufferedIOBase]] = {".gz": gzip.GzipFile, ".bz2": bz2.BZ2File}


def is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def unpacked_suffix(path: Path) -> str:
    """The suffix once the file is unpacked: .csv, for both a.csv and A.CSV.gz."""
    return Path(path.stem if path.suffix.lower() in CODECS else path).suffix.lower()


def read_bytes(path: Path) -> bytes:
    return b"".join(read_blocks(path))


def read_blocks(path: Path) -> Blocks:
    codec = CODECS.get(path.suffix.lower())
    with _reading(path), codec(path) if codec else path.open("rb") as file:
        yield from iter(lambda: file.read(BLOCK), b"")


def stamp(path: Path) -> tuple[int, int]:
    """A file's size and time, which tell when it has changed."""
    with _reading(path):
        status = path.stat()
    return status.st_size, status.st_mtime_ns


def unpacked_size(path: Path, enough: int) -> int:
    """A file's bytes once it is unpacked. Counting may stop once it has passed `enough`."""
    with _reading(path):
        if codec := CODECS.get(path.suffix.lower()):  # gzip's own note of the size wraps at 4 GB
            with codec(path) as file:
                return file.seek(enough + 1)
        if path.suffix.lower() == ".xlsx" and zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as workbook:
                return sum(member.file_size for member in workbook.infolist())
        return path.stat().st_size


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError.tr(
            "Can't read {path}: {reason}.", path=path, reason=getattr(error, "strerror", 0) or error
        ) from None
