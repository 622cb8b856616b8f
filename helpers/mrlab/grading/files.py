"""The files beside a teacher's notebook or lab, and which of them students get."""

import filecmp
import shutil
from collections.abc import Collection
from pathlib import Path
from tempfile import mkdtemp

from mrlab.errors import InputError
from mrlab.messages import deferred, tr
from mrlab.planning.cellfiles import written_by_a_cell

LIST = "files-for-students.txt"  # beside an assignment's notebook in source/
ABSENT = deferred("{list} names {name}, which is not in its folder.")
FROM_A_CELL = deferred(
    "{list} names {name}, which a cell wrote, so it may hold a solution. "
    "To hand it out, delete its first line."
)


def data_files(folder: Path) -> list[Path]:
    """Relative to the folder: all but notebooks, hidden files, bytecode and what cells wrote."""
    found = []
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__pycache__" or path.suffix == ".ipynb":
            continue
        if path.is_dir():
            found += [path.name / inner for inner in data_files(path)]
        elif path.is_file() and not written_by_a_cell(path):
            found.append(Path(path.name))
    return found


def listed_files(folder: Path) -> list[Path]:
    """Relative to the folder. Each line of its list names a file or a folder in it."""
    found = []
    for name in _lines(folder / LIST):
        if name.anchor or ".." in name.parts or not (folder / name).exists():
            raise InputError(tr(ABSENT, list=folder / LIST, name=name))
        if written_by_a_cell(folder / name):
            raise InputError(tr(FROM_A_CELL, list=folder / LIST, name=name))
        is_folder = (folder / name).is_dir()
        found += [name / inner for inner in data_files(folder / name)] if is_folder else [name]
    return found


def _lines(file: Path) -> list[Path]:
    try:
        text = file.read_text(encoding="utf-8-sig") if file.exists() else ""
    except UnicodeDecodeError:
        raise InputError(tr("Save {list} as UTF-8.", list=file)) from None
    return [Path(line.strip()) for line in text.splitlines() if line.strip()]


def remove_copies(origin: Path, folder: Path, keep: Collection[Path]) -> list[Path]:
    """nbgrader copies every file of `origin` to `folder`. Returns those that are removed again."""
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


def remove_job_files(folder: Path, to: Path | None = None) -> list[Path]:
    """Remove what %%job cells wrote, and its bytecode. Returns the former.

    Files that may have been edited are not deleted, but moved `to` another folder.
    """
    files = [path for path in folder.rglob("*") if path.is_file()]
    jobs = list(filter(written_by_a_cell, files))
    stems = {job.stem for job in jobs}
    compiled = [
        path
        for path in files
        if path.suffix == ".pyc"
        and (path.parent.name == "__pycache__" or path.name.partition(".")[0] in stems)
    ]
    if to and jobs:
        to.mkdir(exist_ok=True)
        copy_data(folder, Path(mkdtemp(dir=to)), [job.relative_to(folder) for job in jobs])
    for path in {*jobs, *compiled}:
        path.unlink()
    return jobs
