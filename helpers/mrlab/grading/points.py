"""Follow the points in a lab's exercises.py, which may be edited after its assignment was made."""

import re

from nbformat import NotebookNode

from mrlab.exercises.catalogue import Lab
from mrlab.grading.edition import points_line
from mrlab.grading.submission import role

LAID_OUT = re.compile(r"\A# ([\d.]+) .*")  # a test starts with the points that it was made with


def follow_edited_points(notebook: NotebookNode, lab: Lab) -> list[NotebookNode]:
    """Give the tests the lab's points, and return them. Points set only in the toolbar stay."""
    names = {f"test-{name}": name for name, cell in lab.cells.items() if not cell.written}
    tests = [cell for cell in notebook.cells if role(cell) in names]
    for test in tests:
        exercise, first = lab.exercise(names[role(test)]), LAID_OUT.match(test.source)
        if first and first[1] != f"{exercise.points:g}":
            test.metadata.nbgrader.points = exercise.points
            test.source = points_line(exercise) + test.source[first.end() :]
    return tests
