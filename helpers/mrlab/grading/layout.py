"""Create a course folder for nbgrader."""

from dataclasses import replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from mrlab.errors import InputError, warn
from mrlab.exercises.attempts import defined
from mrlab.exercises.catalogue import Lab, labs_in, public_labs
from mrlab.exercises.judge import judge
from mrlab.grading.copies import Copies
from mrlab.grading.edition import assignment_name, graded_edition
from mrlab.grading.files import data_files
from mrlab.host.folders import new_folder, whole_file
from mrlab.messages import ENGLISH, current_locale, tr

CONFIG = """\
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
GUARD = '{"BaseConverter": {"exporter_class": "mrlab.grading.plugins.NotConfigured"}}\n'
LAST_RESERVED = "10"  # released versions let a teacher's own lab have any later number


def lay_out(course: Path, private: Path | None = None) -> tuple[int, int]:
    """Add the assignments that the course lacks. Returns how many were added, and how many kept."""
    config = course / "nbgrader_config.py"
    if config.exists() and b"mrlab.grading" not in config.read_bytes():
        raise InputError(
            tr("{config} belongs to another course. Name a new folder.", config=config)
        )
    theirs = labs_in(course / "labs") + (labs_in(private) if private else [])
    ours = [lab for lab in public_labs() if not _gives_way(lab, theirs)]
    labs = [lab for lab in ours if lab.cells] + (_private_labs(private, ours) if private else [])
    missing = [lab for lab in labs if not (course / "source" / assignment_name(lab)).exists()]
    copies = Copies(course / "labs")
    chosen = {lab: copies.choose_lab(lab, lab in missing) for lab in labs}
    if private:
        for file in _data(private, course):
            copies.choose_file(private / file, file.as_posix())
    # Any error in a new lab comes before any file. An edited copy may need files that are missing.
    notebooks = {lab: _assignment(lab) for lab in missing if chosen[lab] == lab}
    for name in ("labs", "source", "submitted"):
        (course / name).mkdir(parents=True, exist_ok=True)
    for file, text in {config: _config(), config.with_suffix(".json"): GUARD}.items():
        if not file.exists():
            with whole_file(file) as draft:
                draft.write_text(text, encoding="utf-8")
    copies.write()
    for lab in missing:
        notebook, name = notebooks.get(lab) or _from_copy(chosen[lab]), assignment_name(lab)
        with new_folder(course / "source" / name) as draft:
            nbformat.write(notebook, draft / f"{name}.ipynb")
    return len(missing), len(labs) - len(missing)


def _assignment(lab: Lab) -> NotebookNode:
    if not lab.is_public:
        _try_solutions(lab)
    return graded_edition(lab)


def _from_copy(copy: Lab) -> NotebookNode:
    print(
        tr(
            "{name} is made from your {source} and {cases}. To start afresh, delete these too.",
            name=assignment_name(copy),
            source=copy.source,
            cases=copy.definitions,
        )
    )
    return _assignment(copy)


def _config() -> str:
    return CONFIG.format(
        locale="" if current_locale() == ENGLISH else f', locale="{current_locale()}"',
        limits=tr("What one answer may take, for all its inputs and the audit."),
        credit=tr(
            "True: each group of cases earns its share of the points. False: all points or none."
        ),
    )


def _gives_way(ours: Lab, theirs: list[Lab]) -> bool:
    """Whether the teacher has used its number for another lab, and not for a copy of it."""
    same = [lab for lab in theirs if lab.number == ours.number > LAST_RESERVED]
    if not same or any(lab.cells.keys() & ours.cells.keys() for lab in same):
        return False
    warn(
        tr(
            "Your {theirs} has the number of our {ours}, which is left out.",
            theirs=same[0].source.name,
            ours=ours.source.name,
        )
    )
    return True


def _private_labs(folder: Path, ours: list[Lab]) -> list[Lab]:
    labs = labs_in(folder)
    if not labs:
        raise InputError(
            tr("{folder} holds no lab. A lab's source has a name like 51-exam.py.", folder=folder)
        )
    taken = [lab.number for lab in ours]
    for lab in labs:
        if lab.number in taken:
            raise InputError(
                tr(
                    "{name}: another lab has the number {number}.",
                    name=lab.source.name,
                    number=lab.number,
                )
            )
        if not lab.cells:
            raise InputError(tr("{name} has no exercise and no question.", name=lab.source.name))
        taken.append(lab.number)
    return labs


def _data(private: Path, course: Path) -> list[Path]:
    """The other files of the folder, which its labs may read."""
    own = {file for lab in labs_in(private) for file in (lab.source, lab.definitions)}
    inner = course.resolve() if private.resolve() in course.resolve().parents else None
    names = [
        name
        for name in data_files(private)
        if private / name not in own and inner not in (private / name).resolve().parents
    ]
    if private.resolve() == course.resolve():  # its folders are the course's own
        names = [name for name in names if len(name.parts) == 1]
    return names


def _try_solutions(lab: Lab) -> None:
    """No test has seen a teacher's own lab, and a wrong `expect` would fail the whole class."""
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
                        name=lab.source.name,
                        verdict=verdict,
                    )
                )
