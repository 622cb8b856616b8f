"""The steps that a course adds to nbgrader's. They leave other assignments to nbgrader."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.preprocessors import ClearSolutions, Execute, NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution, setenv
from traitlets import Float, Integer

from mrlab.errors import MrlabError
from mrlab.exercises.judge import AnswerError
from mrlab.grading.export import ExportWithReasons
from mrlab.grading.marking import LIMITS, UnfinishedError
from mrlab.grading.submission import answer_cell, digest, read_notebook, restore

Processed = tuple[NotebookNode, Any]  # a notebook or a cell, and nbconvert's resources


def configure(c: Any) -> None:
    """Call this in nbgrader_config.py."""
    ours = {ClearSolutions: HandOutStarters, Execute: RunTests}
    generate = GenerateAssignment.preprocessors.default()
    c.GenerateAssignment.preprocessors = [ours.get(step, step) for step in generate]
    c.Autograde.sanitize_preprocessors = [Restore, *Autograde.sanitize_preprocessors.default()]
    autograde = Autograde.autograde_preprocessors.default()
    c.Autograde.autograde_preprocessors = [ours.get(step, step) for step in autograde]
    c.ExportApp.plugin_class = ExportWithReasons


class HandOutStarters(ClearSolutions):
    """nbgrader's own stub would drop a starter's lines."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Processed:
        if "mrlab" not in nb.metadata:
            return super().preprocess(nb, resources)  # type: ignore[no-any-return]
        for cell in nb.cells:
            if answer := answer_cell(cell):
                if answer.starter == answer.text:
                    raise MrlabError(f"{answer.name} has no # BEGIN SOLUTION, so it would show.")
                cell.source = answer.starter
        return nb, resources


def _course(step: Any) -> Any:
    """A step's parent is an exporter, whose parent is the converter."""
    return step.parent.parent.coursedir


class Restore(NbGraderPreprocessor):
    """Mend deleted, edited, moved and pasted cells before nbgrader looks at them."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Processed:
        course, names = _course(self), resources["nbgrader"]
        file = f"{names['notebook']}.ipynb"
        folder = course.format_path(course.source_directory, ".", names["assignment"])
        source = read_notebook(Path(folder, file))
        if "mrlab" not in source.metadata:
            nb.metadata.pop("mrlab", None)
            return nb, resources
        restored = restore(nb, source)
        restored.metadata.mrlab.submitted = digest(Path(resources["metadata"]["path"], file))
        return restored, resources


class RunTests(Execute):
    """Run only the teacher's tests in the kernel, and away from the student's files."""

    seconds = Float(120, help="The time that one answer may take.").tag(config=True)
    megabytes = Integer(2000, help="The memory that one answer may take.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Any) -> Processed:
        if "mrlab" not in nb.metadata:
            return super().preprocess(nb, resources)  # type: ignore[no-any-return]
        tests = [cell for cell in nb.cells if is_grade(cell) and not is_solution(cell)]
        file = Path(resources["metadata"]["path"], f"{resources['nbgrader']['notebook']}.ipynb")
        with (
            TemporaryDirectory(dir=_course(self).root, prefix=".marking-") as folder,
            setenv(**{LIMITS: json.dumps([self.seconds, self.megabytes])}),
        ):
            shutil.copy(file, folder)
            before, self.timeout = self.timeout, int(self.seconds) + 300  # type: ignore[has-type]
            try:
                super().preprocess(NotebookNode(nb, cells=tests), {"metadata": {"path": folder}})
            finally:
                self.timeout = before
        for cell in tests:
            nb.metadata.mrlab.notes += _settle(cell)
        return nb, resources


def _settle(test: NotebookNode) -> list[str]:
    """Let only the answer cost marks, and return what the teacher should look at."""
    test.outputs = [output for output in test.outputs if output.get("name") != "stderr"]
    errors = [output for output in test.outputs if output.output_type == "error"]
    for error in errors:
        if error.ename not in (AnswerError.__name__, UnfinishedError.__name__):
            raise MrlabError(f"The test itself failed: {error.ename}: {error.evalue}")
    return [error.evalue for error in errors if error.ename == UnfinishedError.__name__]
