"""The graded edition of a lab, as nbgrader's source: its tasks, solutions and tests."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell

from mrlab.course.editions import notebook_of, read_lab
from mrlab.exercises.answers import AnswerCell
from mrlab.exercises.catalogue import Lab, public_labs
from mrlab.exercises.judge import with_expectation
from mrlab.exercises.model import BaseCase, Call, Case, Exercise
from mrlab.exercises.values import is_literal, plain
from mrlab.messages import current_locale, deferred, plural, tr

QUESTION_POINTS = 2
HEADING = deferred("""\
# Assignment {number}

Write each answer in its own cell, and run the check below it. Until you have, that check raises an
error. Marking uses further inputs, so answer the task and not just its examples. Nothing here needs
Hadoop.

Hand in this one file, under the name **`{name}.ipynb`**. No other file is read.""")
TEST = """\
{points_line}
### BEGIN HIDDEN TESTS
from mrlab.grading.marking import mark

mark("{name}", "{notebook}.ipynb")  # the cases and hidden inputs of labs/{definitions}
### END HIDDEN TESTS"""


def assignment_name(lab: Lab) -> str:
    """Not the lab's own name, so that nobody hands in the practice notebook for it."""
    return f"assignment-{lab.number}"


def graded_edition(lab: Lab) -> NotebookNode:
    heading = tr(HEADING, number=lab.number, name=assignment_name(lab))
    cells = [
        _as(new_markdown_cell(heading), "heading"),
        _as(new_code_cell("import mrlab"), "set-up"),
    ]
    for (task, _), (_, answer) in pairwise(read_lab(lab.source)):
        if answer:
            cells.append(_as(new_markdown_cell(task.source), f"task-{answer.name}"))
            cells += [_question(answer)] if answer.written else _exercise(lab, answer)
    notebook = notebook_of(cells)
    for cell in notebook.cells:  # the id outlives an editor that drops metadata
        cell.id = cell.metadata.nbgrader.grade_id[:64]
    notebook.metadata.mrlab = from_dict({"lab": lab.source.name, "locale": current_locale()})
    return notebook


def _as(cell: NotebookNode, grade_id: str, **role: Any) -> NotebookNode:
    roles = {"grade": False, "solution": False, "locked": not role.get("solution"), "task": False}
    cell.metadata.nbgrader = from_dict(roles | role | {"grade_id": grade_id, "schema_version": 3})
    return cell


def _question(answer: AnswerCell) -> NotebookNode:
    cell = new_markdown_cell(answer.text)
    return _as(cell, answer.name, solution=True, grade=True, points=QUESTION_POINTS)


def points_line(exercise: Exercise) -> str:
    """In every language it starts with the number, which points.py reads."""
    rest = plural(
        1 if exercise.points == 1 else 2,
        "point. Your teacher's tests of {name} go here.",
        "points. Your teacher's tests of {name} go here.",
        name=exercise.name,
    )
    return f"# {exercise.points:g} {rest}"


def _exercise(lab: Lab, answer: AnswerCell) -> list[NotebookNode]:
    name, exercise = answer.name, lab.exercise(answer.name)
    test = TEST.format(
        name=name,
        points_line=points_line(exercise),
        notebook=assignment_name(lab),
        definitions=lab.definitions.name,
    )
    return [
        _as(new_code_cell(answer.text), name, solution=True),
        _as(new_code_cell(_visible_check(lab, answer)), f"check-{name}"),
        _as(new_code_cell(test), f"test-{name}", grade=True, points=exercise.points),
    ]


def _visible_check(lab: Lab, answer: AnswerCell) -> str:
    """Students don't have a teacher's own lab, so its cases are written out as data."""
    if lab.is_public or _students_have(lab.exercise(answer.name)):
        return f'mrlab.exercises.check("{answer.name}", {answer.defines}, strict=True)'
    exercise = lab.exercise(answer.name)
    arguments = [list(case.input) for case in exercise.cases if isinstance(case, Call)]
    if exercise.view or not is_literal(arguments):  # as data, they would make another check
        return "# " + tr(
            "Try {name} on the task's example, in a cell of your own.", name=answer.defines
        )
    cases = [with_expectation(case, answer) for case in exercise.cases]
    options = f"ordered={exercise.ordered}, audit={exercise.audit}"
    return "\n".join(
        [
            f"from mrlab.exercises import {type(cases[0]).__name__}, Exercise, check_cases",
            "",
            "cases = [",
            *(f"    {_literal(case)}," for case in cases),
            "]",
            "check_cases(",
            f'    Exercise("{answer.name}", cases=cases, {options}),',
            f"    {answer.defines},",
            f"    starter={answer.starter!r},",
            ")",
        ]
    )


def _students_have(exercise: Exercise) -> bool:
    """Whether it comes from a course's copy of our lab, and still has the cases of our check."""

    def demands(each: Exercise) -> list[Any]:  # a rule is another object in each copy
        cases = [replace(case, rule=None, group="") for case in each.cases]
        return [cases, each.ordered, each.audit]

    ours = [lab.exercise(exercise.name) for lab in public_labs() if exercise.name in lab.cells]
    return demands(exercise) in map(demands, ours)


def _literal(case: BaseCase) -> str:
    own = ["args", "files", "jobconf", "audit"] if isinstance(case, Case) else ["forbids"]
    names = ["tip", *own]
    options = {"expect": case.expect} | {n: getattr(case, n) for n in names if getattr(case, n)}
    words = [repr(case.about), repr(plain(case.input))]
    words += [f"{name}={plain(value)!r}" for name, value in options.items()]
    return f"{type(case).__name__}({', '.join(words)})"
