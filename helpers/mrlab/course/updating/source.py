"""Read the handout that an update comes from: a folder, a zip, or the installed course."""

import hashlib
import json
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import msgspec

from mrlab.course.handout import make_handout
from mrlab.course.updating.merge import Cell, Json
from mrlab.errors import InputError
from mrlab.exercises.catalogue import CHECKS, EDITION, course_labs, parse_edition
from mrlab.host.memory import MB
from mrlab.language import choose_locale
from mrlab.messages import current_locale, tr

RECORD, BACKUPS = f"{CHECKS}/{EDITION}", "mrlab-backups"
LARGEST_ZIP = 500 * MB  # unpacked
LEAVES_FOLDER = re.compile(r"^[/\\]|^[a-zA-Z]:|(^|[/\\])\.\. *([/\\]|$)|\0")
# The RuntimeError is for a password, or a kind of compression that Python lacks.
BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError)


class Edition(msgspec.Struct):
    """The part of edition.json that an update reads."""

    locale: str
    course: str | None  # the name of a lecturer's folder; None for the installed course
    made: Annotated[datetime, msgspec.Meta(tz=True)]
    labs: dict[str, list[str]]  # the ids of each one's cells
    files: dict[str, str]  # the SHA-256 of each file, as it was handed out


@dataclass
class Notebook:
    json: Json
    cells: list[Cell]


@dataclass
class Handout:
    edition: Edition
    files: dict[str, bytes]  # with edition.json
    lessons: dict[str, list[Cell]]  # by the name of the notebook's file


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_notebook(data: bytes) -> Notebook | None:
    """The notebook, or None if it is damaged."""
    try:
        notebook = json.loads(data)
        return Notebook(notebook, [Cell(cell) for cell in notebook["cells"]])
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


def checked_edition(data: bytes, place: Path) -> Edition:
    """The edition.json of the handout or copy at `place`, whose paths all stay inside it."""
    try:
        edition = msgspec.convert(parse_edition(data, place), Edition)
    except msgspec.ValidationError:
        raise _damaged(place, RECORD) from None
    for name in edition.files:
        _check_path(name, place)
    return edition


def installed_handout(locale: str) -> Handout:
    with TemporaryDirectory(prefix="mrlab-handout-") as scratch, ExitStack() as stack:
        stack.callback(choose_locale, current_locale())
        choose_locale(locale)
        make_handout(course_labs(), Path(scratch))
        return read_handout(Path(scratch))


def read_handout(path: Path) -> Handout:
    """All of a handout, in memory, so that a bad one is refused before anything is written."""
    with _entries(path) as entries:
        records = [name for name in entries if re.fullmatch(rf"([^/]+/){{0,2}}{RECORD}", name)]
        if RECORD not in records and len(records) != 1:
            raise _no_handout(path)
        top = min(records, key=len).removesuffix(RECORD)
        record = entries[top + RECORD]()
        edition, files = checked_edition(record, path), {}
        for name in edition.files:
            if not (read := entries.get(top + unicodedata.normalize("NFC", name))):
                raise _damaged(path, name)
            files[name] = read()
    lessons = {}
    for lab, ids in edition.labs.items():
        notebook = read_notebook(files.get(name := f"{lab}.ipynb", b""))
        cells = notebook.cells if notebook else []
        if not notebook or [cell.id for cell in cells if not cell.is_work] != ids:
            raise _damaged(path, name)
        lessons[name] = [cell for cell in cells if cell.id in ids]
    if (hashes := {name: sha256(data) for name, data in files.items()}) != edition.files:
        # Such as a notebook that was run, or Git's line ends. The copy records what it is given.
        edition.files = hashes
        record = json.dumps(json.loads(record) | {"files": hashes}, indent=1).encode()
    return Handout(edition, files | {RECORD: record}, lessons)


@contextmanager
def _entries(path: Path) -> Iterator[Mapping[str, Callable[[], bytes]]]:
    """For each file in a folder or a zip, its path there and a function that reads it."""
    if path.is_dir():
        tops = [file.parents[1] for up in ("", "*/", "*/*/") for file in path.glob(up + RECORD)]
        yield {
            unicodedata.normalize("NFC", file.relative_to(path).as_posix()): partial(
                _read, file, path
            )
            for top in tops
            for file in top.rglob("*")
            if file.is_file()
        }
        return
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > LARGEST_ZIP:
                raise InputError(
                    tr(
                        "{path} unpacks to more than {megabytes} MB. If it is your teacher's "
                        "handout, unpack it and name the folder.",
                        path=path,
                        megabytes=LARGEST_ZIP // MB,
                    )
                )
            for name in archive.namelist():
                _check_path(name, path)
            yield _zip_entries(archive)
    except FileNotFoundError:
        raise InputError(tr("There is no file or folder {path}.", path=path)) from None
    except BAD_ZIP as error:
        raise InputError(
            tr("Can't read {path} as a zip: {reason}", path=path, reason=error)
        ) from None


def _zip_entries(archive: zipfile.ZipFile) -> dict[str, Callable[[], bytes]]:
    """The files by name. macOS and Windows don't say how they encode one, so each way is tried."""
    for encoding in ("utf-8", "gb18030", "cp437"):
        with suppress(UnicodeError):
            return {
                unicodedata.normalize("NFC", _decoded(entry, encoding)): partial(
                    archive.read, entry
                )
                for entry in archive.infolist()
            }
    return {}


def _decoded(entry: zipfile.ZipInfo, encoding: str) -> str:
    is_utf8 = entry.flag_bits & 0x800
    name = entry.orig_filename
    return (name if is_utf8 else name.encode("cp437").decode(encoding)).replace("\\", "/")


def _read(file: Path, folder: Path) -> bytes:
    if not file.resolve().is_relative_to(folder.resolve()):  # a link
        raise _outside(file.name, folder)
    return file.read_bytes()


def _check_path(name: str, place: Path) -> None:
    if LEAVES_FOLDER.search(name):
        raise _outside(name, place)


def _outside(name: str, place: Path) -> InputError:
    return InputError(tr("{path}: {name!r} leads out of the folder.", path=place, name=name))


def _no_handout(path: Path) -> InputError:
    return InputError(
        tr(
            "{path} is not a handout. That is one folder that `mrlab init` made, with {record} "
            "in it, or a zip of that folder.",
            path=path,
            record=RECORD,
        )
    )


def _damaged(path: Path, name: str) -> InputError:
    return InputError(
        tr(
            "{path}: {name} is missing, or has been changed since `mrlab init` made it.",
            path=path,
            name=name,
        )
    )
