"""The files beside a teacher's notebook or lab, and which of them students get."""

import filecmp
import shutil
from collections.abc import Collection
from pathlib import Path

from mrlab.errors import InputError
from mrlab.exercises.catalogue import LITTER
from mrlab.messages import deferred
from mrlab.planning.cellfiles import written_by_a_cell

LIST = "files-for-students.txt"  # beside an assignment's notebook in source/
ABSENT = deferred("{list} names {name}, which is not in its folder.")
FROM_A_CELL = deferred(
    "{list} names {name}, which a cell wrote, so it may hold a solution. "
    "To hand it out, delete its first line."
)


def data_files(folder: Path) -> list[Path]:
    """The folder's files as relative paths, without notebooks, litter and what cells wrote."""
    found = []
    for path in sorted(folder.iterdir()):
        if LITTER.fullmatch(path.name) or path.suffix == ".ipynb":
            continue
        if path.is_dir():
            found += [path.name / inner for inner in data_files(path)]
        elif path.is_file() and not written_by_a_cell(path):
            found.append(Path(path.name))
    return found


def listed_files(folder: Path) -> list[Path]:
    """The files that the folder's list names, as relative paths. A line may name a folder."""
    found = []
    for name in _lines(folder / LIST):
        if name.anchor or ".." in name.parts or not (folder / name).exists():
            raise InputError.tr(ABSENT, list=folder / LIST, name=name)
        if written_by_a_cell(folder / name):
            raise InputError.tr(FROM_A_CELL, list=folder / LIST, name=name)
        is_folder = (folder / name).is_dir()
        found += [name / inner for inner in data_files(folder / name)] if is_folder else [name]
    return found


def _lines(file: Path) -> list[Path]:
    try:
        text = file.read_text(encoding="utf-8-sig") if file.exists() else ""
    except UnicodeDecodeError:
        raise InputError.tr("Save {list} as UTF-8.", list=file) from None
    return [Path(line.strip()) for line in text.splitlines() if line.strip()]


def remove_copies(origin: Path, folder: Path, keep: Collection[Path]) -> list[Path]:
    """Remove the files that nbgrader copied from `origin` to `folder`, and return their names."""
    removed = []
    for path in sorted(folder.rglob("*"), reverse=True):  # a folder comes after what is in it
        name = path.relative_to(folder)
        if path.is_dir():
            if not any(path.iterdir()):
                path.rmdir()
        elif name not in keep and _is_same(origin / name, path):
            path.unlink()
            removed.append(name)
    return sorted(removed)


def _is_same(file: Path, copy: Path) -> bool:
    return file.is_file() and filecmp.cmp(file, copy, shallow=False)


def copy_data(source: Path, target: Path, names: list[Path] | None = None) -> None:
    for name in data_files(source) if names is None else names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, target / name)
