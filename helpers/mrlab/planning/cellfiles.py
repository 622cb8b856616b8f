"""The files that cells write. One that was edited since is copied before it is replaced.

A job's file has a fingerprint in its first line. %%writefile may write any text, so its
fingerprints are kept elsewhere.
"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from mrlab.errors import warn
from mrlab.host.folders import whole_file
from mrlab.messages import tr

# It takes the place of the line %%job, so the file's line numbers are the cell's.
HEADER = "# Written by a %%job cell. Edit the cell: running it again replaces this file.\n"
JAVA_HEADER = "// Written by a %%java cell. Edit the cell: running it again replaces this file.\n"
FINGERPRINT = re.compile(rb"\A(.*) \[[0-9a-f]{12}\](?=\n)")
KEPT = Path("kept")  # not beside the file, where a job might take the copy for more input


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _with_fingerprint(source: bytes) -> bytes:
    return source.replace(b"\n", f" [{_digest(source)}]\n".encode(), 1)


def _without_fingerprint(data: bytes) -> bytes:
    return FINGERPRINT.sub(rb"\1", data)


def written_by_a_cell(path: Path) -> bool:
    """Whether a %%job or %%java cell wrote it. It may have been edited since."""
    if not path.is_file():
        return False
    marks = tuple(header.strip().encode() for header in (HEADER, JAVA_HEADER))
    with path.open("rb") as file:
        return file.read(max(map(len, marks))).startswith(marks)


def is_as_written(path: Path) -> bool:
    """Whether it is byte for byte what such a cell wrote. Only then may we delete it."""
    if not written_by_a_cell(path):
        return False
    data = path.read_bytes()
    return data == _with_fingerprint(_without_fingerprint(data))


def write_source(path: Path, source: str) -> str:
    """Write the file of a %%job or %%java cell, and return its text."""
    if path.exists() and not is_as_written(path):
        _keep(path, source)
    data = _with_fingerprint(source.encode())
    with whole_file(path) as draft:
        draft.write_bytes(data)
    return data.decode()


@contextmanager
def edits_kept(path: Path, text: str, appends: bool, fingerprints: Path) -> Iterator[None]:
    """Keep a copy of an edited file before the block writes `text` to it.

    `fingerprints` has an empty file for each text that a cell has written, named by its digest.
    """
    is_edited = path.is_file() and not (fingerprints / _digest(path.read_bytes())).exists()
    if is_edited and not appends:
        _keep(path, text)
    yield
    if path.is_file() and not (is_edited and appends):
        fingerprints.mkdir(exist_ok=True)
        (fingerprints / _digest(path.read_bytes())).touch()


def _keep(path: Path, new_text: str) -> None:
    """Copy the file, unless it holds nothing that the new text lacks."""
    data = path.read_bytes()
    if _without_fingerprint(data.replace(b"\r\n", b"\n")) == new_text.encode():
        return
    copies = (KEPT / f"{path.stem}_{number}{path.suffix}" for number in count(1))
    copy = next(each for each in copies if not each.exists())
    KEPT.mkdir(exist_ok=True)
    with whole_file(copy) as draft:
        draft.write_bytes(data)
    warn(
        tr(
            "{file} may have had changes that are not in this cell, so it was kept as {kept}. "
            "{file} now holds the cell's text. To use those changes, copy them into the cell.",
            file=path.name,
            kept=copy.as_posix(),
        )
    )
