"""Make a marking folder for nbgrader, and bring a course's labs into it.

Marking reads the copies in labs/, so neither a newer mrlab nor an edit to the course changes a
mark until the teacher asks for that.
"""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

from mrlab.errors import InputError, warn
from mrlab.exercises.attempts import defined
from mrlab.exercises.catalogue import Lab, course_labs, installed_lab, labs_in
from mrlab.exercises.judge import judge
from mrlab.grading.edition import assignment_name, graded_edition, revised
from mrlab.grading.files import copy_data, data_files
from mrlab.grading.flat import convert, flat_labs
from mrlab.grading.folder import (
    CONFIG,
    GUARD,
    GUARD_TEXT,
    LABS,
    RECORD,
    Record,
    copy_numbered,
    files_digest,
    marks_digest,
    new_backup,
    write_if_missing,
)
from mrlab.grading.migration import open_folder
from mrlab.grading.submission import read_notebook
from mrlab.host.folders import new_folder, whole_file
from mrlab.messages import ENGLISH, current_locale, tr

CONFIG_TEXT = """\
from pathlib import Path

from mrlab.grading.plugins import configure

c = get_config()
c.CourseDirectory.root = str(Path(__file__).parent)
c.CourseDirectory.course_id = "mapreduce"
configure(c{locale})

# {limits}
c.RunTests.seconds = 120
c.RunTests.megabytes = 2000

# {credit}
c.RunTests.partial_credit = True
"""


class Change(NamedTuple):
    """An assignment to add or to update."""

    lab: Lab
    notebook: NotebookNode
    is_copied: bool  # False if labs/ has the lab already


def lay_out(
    root: Path,
    private: Path | None = None,
    course: Path | None = None,
    update: Collection[str] = (),
) -> tuple[int, int]:
    """Add the assignments that the folder lacks, and update those with the numbers in `update`.

    Returns how many were added, and how many were left as they were.
    """
    if (root / CONFIG).exists() and b"mrlab.grading" not in (root / CONFIG).read_bytes():
        raise InputError(
            tr("{config} belongs to another course. Name a new folder.", config=root / CONFIG)
        )
    record = open_folder(root)
    with TemporaryDirectory() as scratch:
        theirs = _private_labs(private, root, Path(scratch, "private")) if private else []
        labs = _course_labs(course, theirs, root, record) + theirs
        _check_update(update, labs, root)
        changes = []  # so that any error in a lab comes before any file
        for lab in labs:
            copy = copy_numbered(lab.number, root)
            is_missing = not _source(lab, root).parent.exists()
            may_replace = _may_replace(copy, lab, record, is_named=bool(course) or lab in theirs)
            if not copy or lab.number in update or (is_missing and may_replace):
                changes.append(_change(lab, copy, root, Path(scratch)))
            elif is_missing:
                changes.append(_from_copy(copy))
        added = sum(not _source(change.lab, root).exists() for change in changes)
        record.own_course |= bool(course)
        origins = {str(folder.resolve()) for folder in (course, private) if folder}
        record.origins = sorted({*record.origins, *origins})
        _create(root, record)
        for change in changes:
            _apply(change, root, record)
        _warn_of_unused_changes(labs, root, record)
    return added, len(labs) - len(changes)


def _course_labs(course: Path | None, private: list[Lab], root: Path, record: Record) -> list[Lab]:
    """The labs with exercises. With no course, a folder that was made with one has only its own."""
    if record.own_course and not course:
        taken = {lab.number for lab in private}
        labs = [lab for lab in labs_in(root / LABS) if lab.number not in taken]
    else:
        labs = [lab for lab in course_labs(course) if not _gives_way(lab, private, root)]
    return [lab for lab in labs if lab.cells]


def _warn_of_unused_changes(labs: list[Lab], root: Path, record: Record) -> None:
    numbers = [
        lab.number
        for lab in labs
        if (copy := copy_numbered(lab.number, root))
        and files_digest(lab) not in (files_digest(copy), record.copied.get(copy.name))
    ]
    if numbers:
        warn(
            tr(
                "These labs differ from their copies in {folder}, and marking reads only the "
                "copies: {numbers}. To replace a copy, add --update {first}",
                folder=root / LABS,
                numbers=tr(", ").join(numbers),
                first=numbers[0],
            )
        )


def _source(lab: Lab, root: Path) -> Path:
    """The file of the lab's assignment, with its solutions."""
    return root / "source" / assignment_name(lab) / f"{assignment_name(lab)}.ipynb"


def _may_replace(copy: Lab | None, lab: Lab, record: Record, is_named: bool) -> bool:
    """Whether the copy is unedited, or the command names a lab that has changed since it."""
    is_changed = not (copy and files_digest(lab) == record.copied.get(copy.name))
    return _is_as_copied(copy, record) or (is_named and is_changed)


def _is_as_copied(copy: Lab | None, record: Record) -> bool:
    return bool(copy and files_digest(copy) == record.copied.get(copy.name))


def _is_same_lab(one: Lab, other: Lab) -> bool:
    """Whether one is a version of the other, even under a new name."""
    return one.name == other.name or bool(one.cells.keys() & other.cells.keys())


def _gives_way(lab: Lab, private: list[Lab], root: Path) -> bool:
    """Whether a private lab, or a lab in the marking folder, has taken this lab's number."""
    rival = next((each for each in private if each.number == lab.number), None)
    if rival and _is_same_lab(rival, lab):
        raise InputError(_number_is_taken(rival))
    rival = rival or copy_numbered(lab.number, root)
    if not rival or _is_same_lab(rival, lab):
        return False
    warn(
        tr(
            "{one} has the number of {other}, which is left out.",
            one=rival.name,
            other=lab.name,
        )
    )
    return True


def _number_is_taken(lab: Lab) -> str:
    return tr("{name}: another lab has the number {number}.", name=lab.name, number=lab.number)


def _private_labs(folder: Path, root: Path, scratch: Path) -> list[Lab]:
    """The labs of a course, or of a folder of flat labs, which are converted in `scratch`."""
    if flat_labs(folder):
        labs = convert(folder, _data(folder, root), scratch) + labs_in(folder)
    else:
        labs = course_labs(folder)
    for lab in labs:
        copy = copy_numbered(lab.number, root)
        is_repeated = sum(other.number == lab.number for other in labs) > 1
        if is_repeated or (copy and not _is_same_lab(copy, lab)):
            raise InputError(_number_is_taken(lab))
        if not lab.cells:
            raise InputError(tr("{name} has no exercise and no question.", name=lab.name))
    return labs


def _data(private: Path, root: Path) -> list[Path]:
    """The files that flat labs may read. The marking folder's own are not among them."""
    private, root = private.resolve(), root.resolve()
    names = data_files(private)
    if private == root:
        own = (CONFIG, GUARD, RECORD, "gradebook.db", "grades.csv")
        return [name for name in names if len(name.parts) == 1 and name.name not in own]
    others = {root, *(lab.folder for lab in labs_in(private))} - {*private.parents}
    return [name for name in names if others.isdisjoint((private / name).parents)]


def _check_update(numbers: Collection[str], labs: list[Lab], root: Path) -> None:
    offered = {lab.number for lab in labs if lab.folder.parent != root / LABS}
    if unknown := sorted({*numbers} - offered):
        raise InputError(
            tr(
                "--update finds no lab {number}. Give its two digits, and name its folder with "
                "--course or --private.",
                number=unknown[0],
            )
        )


def _change(original: Lab, copy: Lab | None, root: Path, scratch: Path) -> Change:
    """Copy a lab, and make its assignment from the copy: that shows if it needs other files."""
    lab = Lab(scratch / original.name)
    copy_data(original.folder, lab.folder)
    if not _source(lab, root).parent.exists():
        notebook = graded_edition(lab)
    else:
        notebook = revised(read_notebook(_source(lab, root)), copy or lab, lab)
    _try_solutions(lab)
    return Change(lab, notebook, is_copied=not copy or files_digest(copy) != files_digest(lab))


def _from_copy(copy: Lab) -> Change:
    print(tr("{name} is made from your {folder}.", name=assignment_name(copy), folder=copy.folder))
    _try_solutions(copy)
    return Change(copy, graded_edition(copy), is_copied=False)


def _try_solutions(lab: Lab) -> None:
    """Refuse a lab whose solution fails, since a wrong `expect` would fail the whole class."""
    ours = installed_lab(lab.number)
    if ours and marks_digest(ours) == marks_digest(lab):  # the project's tests have tried it
        return
    for name, cell in lab.cells.items():
        if not cell.written:
            exercise = lab.exercise(name)
            whole = replace(exercise, cases=[*exercise.cases, *exercise.hidden])
            with defined(cell.solution, cell.defines) as solution:
                verdict = judge(whole, cell, solution)
            if not verdict.is_correct:
                raise InputError(
                    tr(
                        "{name}: a solution fails its own check.\n{verdict}",
                        name=lab.name,
                        verdict=verdict,
                    )
                )


def _create(root: Path, record: Record) -> None:
    """Write what every marking folder has."""
    for name in (LABS, "source", "submitted"):
        (root / name).mkdir(parents=True, exist_ok=True)
    config = CONFIG_TEXT.format(
        locale="" if current_locale() == ENGLISH else f', locale="{current_locale()}"',
        limits=tr("What one answer may take, for all its inputs and the audit."),
        credit=tr(
            "True: each group of cases earns its share of the points. False: all points or none."
        ),
    )
    write_if_missing(root / GUARD, GUARD_TEXT)
    write_if_missing(root / CONFIG, config)
    record.write(root)


def _apply(change: Change, root: Path, record: Record) -> None:
    """Write a lab and its assignment. What they replace is kept in a backup."""
    lab, source = change.lab, _source(change.lab, root)
    old = copy_numbered(lab.number, root) if change.is_copied else None
    backup = new_backup(root) if old or source.exists() else root
    if source.exists():
        copy_data(root, backup, [source.relative_to(root)])
        with whole_file(source) as draft:
            nbformat.write(change.notebook, draft)
        message = tr(
            "Updated {name}. The earlier files are in {backup}. Now run:",
            name=source.stem,
            backup=backup,
        )
        print(f"{message}\n  nbgrader generate_assignment {source.stem} --force")
        if old and marks_digest(old) != marks_digest(lab):
            print(f"  nbgrader autograde {source.stem} --force")
    if change.is_copied:
        with new_folder(root / LABS / lab.name) as draft:
            copy_data(lab.folder, draft)
            if old:
                _retire(old, backup, is_edited=not _is_as_copied(old, record))
        record.copied[lab.name] = files_digest(lab)
        record.write(root)
    if not source.exists():
        with new_folder(source.parent) as draft:
            nbformat.write(change.notebook, draft / source.name)


def _retire(copy: Lab, backup: Path, is_edited: bool) -> None:
    (backup / LABS).mkdir()
    copy.folder.rename(backup / LABS / copy.name)
    if is_edited:
        warn(
            tr(
                "Any edits that you made in {folder} no longer count. They are in {backup}.",
                folder=copy.folder,
                backup=backup,
            )
        )
