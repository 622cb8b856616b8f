"""nbgrader's steps for a student's feedback, which must not tell what only the teacher knows."""

import re
from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Bool

from mrlab.exercises.verdicts import SHOWN
from mrlab.grading.files import remove_copies
from mrlab.grading.handouts import Processed, course_of, folder_of, students_files
from mrlab.grading.marking import DETAILS, NOTE
from mrlab.grading.submission import role
from mrlab.language import in_language_of
from mrlab.messages import tr

UNNAMED = re.compile(r'(<li><a href="#(?:test-)?([\w-]+)">)[^<]*(</a> \()')  # a line with a score
FOR_THE_EXCHANGE = [Path("timestamp.txt"), Path("submission_secret.txt")]


class StudentsView(NbGraderPreprocessor):
    """Take the teacher's part out of a marked notebook, and out of the files beside it."""

    show_hidden = Bool(False, help="Whether feedback shows hidden cases whole.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Any) -> Processed:
        course = course_of(self)
        marked = folder_of(self, course.autograded_directory, resources)
        feedback = folder_of(self, course.feedback_directory, resources)
        remove_copies(marked, feedback, keep=[*students_files(self, resources), *FOR_THE_EXCHANGE])
        if "mrlab" not in nb.metadata:
            return nb, resources
        withheld = {NOTE} if self.show_hidden else {NOTE, DETAILS}
        for test in (cell for cell in nb.cells if role(cell).startswith("test-")):
            test.outputs = [o for o in test.outputs if withheld.isdisjoint(o.get("metadata", {}))]
            if not (self.show_hidden or nb.metadata.mrlab.get("details_apart")):
                with in_language_of(nb):
                    test.outputs = [new_output("stream", text=_headings(test))]
        return nb, resources


def _headings(test: NotebookNode) -> str:
    """Of a test that an earlier mrlab ran, which wrote one report for teacher and student."""
    starts = [*(tr(state, details="") for state in SHOWN.values()), tr("Tip: {tip}", tip="")]
    report = "\n".join(output.get("text") or output.get("evalue", "") for output in test.outputs)
    return "\n".join(line for line in report.splitlines() if line.startswith(tuple(starts)))


class FeedbackWithNames(HTMLExporter):
    """nbgrader's list of scores calls every line "Test cell" or "Written response"."""

    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **more: Any) -> Any:
        page, resources = super().from_notebook_node(nb, resources, **more)
        return UNNAMED.sub(r"\1\2\3", page) if "mrlab" in nb.metadata else page, resources
