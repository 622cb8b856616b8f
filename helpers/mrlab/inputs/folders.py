"""The files of an input folder, as Hadoop's FileInputFormat lists them."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from mrlab.errors import InputError
from mrlab.messages import PYTHON, current_door, tr

Conf = Mapping[str, object]

RECURSIVE = ("mapreduce.input.fileinputformat.input.dir.recursive", "mapred.input.dir.recursive")
SKIPS_INNER = "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs"


def find_files(path: str | os.PathLike[str], conf: Conf | None = None) -> list[Path]:
    """The file named, or the files of the folder named, less those that Hadoop calls hidden."""
    found = Path(path).expanduser()
    if path == "" or not os.path.exists(found):  # noqa: PTH110 (Path.exists fails on long names)
        looks_like_text = isinstance(path, str) and any(map(str.isspace, path))
        problem = tr("There is no file or folder named {path!r}.", path=str(path)[:200])
        if looks_like_text and current_door() == PYTHON:
            problem = tr("{problem} To give text itself, use mrlab.lines(...).", problem=problem)
        raise InputError(problem)
    if not found.is_dir():
        return [found]
    files = list(_visible_files(found, conf or {}))
    if not files:
        raise InputError.tr("The folder {found} holds no files to read.", found=found)
    return files


def _visible_files(folder: Path, conf: Conf) -> Iterator[Path]:
    for entry in sorted(folder.iterdir(), key=lambda each: each.name):
        if entry.name.startswith(("_", ".")):
            continue
        if not entry.is_dir():
            yield entry
        elif _is_on(conf, *RECURSIVE):
            _check_no_circle(entry)
            yield from _visible_files(entry, conf)
        elif not _is_on(conf, SKIPS_INNER):
            raise InputError.tr(
                "{folder} holds the folder {inner}, and Hadoop does not look inside folders "
                "within folders. Name each folder or file to read, or use "
                'jobconf={{"mapreduce.input.fileinputformat.input.dir.recursive": "true"}}.',
                folder=folder,
                inner=entry.name,
            )


def _is_on(conf: Conf, *names: str) -> bool:
    return any(str(conf.get(name)).strip().lower() == "true" for name in names)


def _check_no_circle(folder: Path) -> None:
    if folder.is_symlink() and any(map(folder.samefile, folder.parents)):
        raise InputError.tr("{folder} is a link to a folder that holds it.", folder=folder)
