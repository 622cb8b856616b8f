"""The steps that a course adds to nbgrader's."""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.converters.base import NbGraderException
from nbgrader.preprocessors import ClearSolutions, Execute, NbGraderPreprocessor
from nbgrader.utils import compute_checksum, is_grade, is_solution, setenv
from traitlets import Bool, Float, Integer

from mrlab.errors import MrlabError
from mrlab.exercises.verdicts import AnswerError
from mrlab.grading.confinement import is_throwaway, prove_confinement, sandbox_for
from mrlab.grading.edition import follow_edited_points
from mrlab.grading.export import ExportWithReasons
from mrlab.grading.feedback import FeedbackWithNames, StudentsView
from mrlab.grading.files import copy_data
from mrlab.grading.folder import lab_of, marks_digest
from mrlab.grading.handouts import (
    HandOutStarters,
    Processed,
    WithholdFiles,
    course_of,
    folder_of,
    students_files,
)
from mrlab.grading.kernels import confined_manager
from mrlab.grading.marking import NOTE, SETTINGS, MarkingOptions
from mrlab.grading.migration import open_folder
from mrlab.grading.submission import add_note, digest, read_notebook, restore, role
from mrlab.host.patching import swapped
from mrlab.language import choose_locale, in_language_of
from mrlab.messages import tr


def configure(c: Any, locale: str | None = None) -> None:
    """Add our steps, from nbgrader_config.py. `locale` is the teacher's own language."""
    if locale:
        choose_locale(locale)
    _open(c.CourseDirectory)
    ours = {ClearSolutions: HandOutStarters, Execute: RunTests}
    generate = GenerateAssignment.preprocessors.default()
    c.GenerateAssignment.preprocessors = [WithholdFiles, *(ours.get(s, s) for s in generate)]
    for converter in c.GenerateAssignment, c.GenerateSolution, c.GenerateSourceWithTests:
        converter.exporter_class = NotebookExporter  # in place of NotConfigured
    c.Autograde.exporter_class = ProvenExporter
    c.Autograde.sanitize_preprocessors = [Restore, *Autograde.sanitize_preprocessors.default()]
    autograde = Autograde.autograde_preprocessors.default()
    c.Autograde.autograde_preprocessors = [*(ours.get(step, step) for step in autograde), FlagNotes]
    c.GenerateFeedback.preprocessors = [StudentsView, *GenerateFeedback.preprocessors.default()]
    c.GenerateFeedback.exporter_class = FeedbackWithNames
    c.GenerateFeedback.force = True  # or a page would keep the marks that it was first made with
    c.ExportApp.plugin_class = ExportWithReasons


def _open(settings: Any) -> None:
    """Open the marking folder, or end the program: nbgrader would go on after a mere error."""
    root = Path(settings.get("root", "."))
    try:
        open_folder(root, settings.get("release_directory", "release"))
    except Exception as error:
        sys.exit(tr("Nothing was done in {folder}. {reason}", folder=root, reason=error))


def _refuse(converter: Any, reason: str) -> NoReturn:
    converter.log.error(reason)
    raise NbGraderException(reason) from None


class NotConfigured(NotebookExporter):
    """An exporter that refuses to work. nbgrader_config.json names it, and `configure` replaces it.

    Without it, nbgrader would go on after an error in nbgrader_config.py, with none of our steps.
    """

    def __init__(self, parent: Any, **_: Any) -> None:
        _refuse(parent, tr("Nothing was done. First correct the error in nbgrader_config.py."))


class ProvenExporter(NotebookExporter):
    """An exporter that first proves the confinement, before nbgrader removes or marks anything."""

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        try:
            prove_confinement(Path(parent.coursedir.root))
        except MrlabError as refusal:
            _refuse(parent, str(refusal))


class Restore(NbGraderPreprocessor):
    """Repair deleted, edited, moved and pasted cells before nbgrader looks at them."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Processed:
        course, name = course_of(self), resources["nbgrader"]["notebook"]
        file = f"{name}.ipynb"
        source = read_notebook(folder_of(self, course.source_directory, resources, ".") / file)
        if "mrlab" not in source.metadata:
            nb.metadata.pop("mrlab", None)
            return nb, resources
        feedback = folder_of(self, course.feedback_directory, resources) / f"{name}.html"
        feedback.unlink(missing_ok=True)  # it shows the marks that this run replaces
        lab = lab_of(source, Path(course.root))
        with in_language_of(source):
            _save_points(follow_edited_points(source, lab), resources["nbgrader"])
            restored = restore(nb, source)
        restored.metadata.mrlab.submitted = digest(Path(resources["metadata"]["path"], file))
        restored.metadata.mrlab.lab = lab.name
        restored.metadata.mrlab.cases = marks_digest(lab)
        return restored, resources


def _save_points(tests: list[NotebookNode], names: dict[str, str]) -> None:
    """Put changed points into the gradebook, from which nbgrader takes each test and checksum."""
    with Gradebook(names["db_url"]) as gradebook:
        for test in tests:
            where = role(test), names["notebook"], names["assignment"]
            grade, points = gradebook.find_grade_cell(*where), test.metadata.nbgrader.points
            if grade.max_score != points:
                grade.max_score, saved = points, gradebook.find_source_cell(*where)
                test.metadata.nbgrader.locked = saved.locked
                saved.source, saved.checksum = test.source, compute_checksum(test)
        gradebook.db.commit()


class RunTests(Execute):
    """Run only the teacher's tests in the kernel, and away from the student's files."""

    seconds = Float(120, help="The time that one answer may take.").tag(config=True)
    megabytes = Integer(2000, help="The memory that one answer may take.").tag(config=True)
    partial_credit = Bool(False, help="Whether each group of cases earns a share.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Any) -> Processed:
        if "mrlab" not in nb.metadata:
            return self._run_every_cell(nb, resources)
        course = course_of(self)
        source = folder_of(self, course.source_directory, resources, ".")
        tests = [cell for cell in nb.cells if is_grade(cell) and not is_solution(cell)]
        file = Path(resources["metadata"]["path"], f"{resources['nbgrader']['notebook']}.ipynb")
        settings = MarkingOptions(
            self.seconds, self.megabytes, self.partial_credit, not is_throwaway()
        )
        with (
            TemporaryDirectory(dir=course.root, prefix=".marking-") as folder,
            setenv(**{SETTINGS: json.dumps(settings)}),
        ):
            copy_data(source, Path(folder), students_files(self, resources))
            shutil.copy(file, folder)
            # Only for a test that hangs by itself: `mark` stops each of a student's cells.
            patience = int(self.seconds * (3 + len(nb.cells))) + 300
            with swapped(self, "timeout", patience):
                super().preprocess(NotebookNode(nb, cells=tests), {"metadata": {"path": folder}})
        for cell in tests:
            for note in _settle(cell):
                add_note(nb, role(cell), note)
        return nb, resources

    def _run_every_cell(self, nb: NotebookNode, resources: Any) -> Processed:
        """Run a plain assignment confined, in a copy of the folder that nbgrader then writes to."""
        if is_throwaway():
            return super().preprocess(nb, resources)  # type: ignore[no-any-return]
        with TemporaryDirectory(ignore_cleanup_errors=True) as top:
            folder = Path(shutil.copytree(resources["metadata"]["path"], Path(top, "answer")))
            (scratch := Path(top, "scratch")).mkdir()
            manager = confined_manager(sandbox_for(Path(course_of(self).root)), folder, scratch)
            with swapped(self, "kernel_manager_class", manager):
                return super().preprocess(nb, resources)  # type: ignore[no-any-return]


def _settle(test: NotebookNode) -> list[str]:
    """Let only the answer cost marks, and return what the teacher should look at."""
    test.outputs = [output for output in test.outputs if output.get("name") != "stderr"]
    for output in test.outputs:
        if output.output_type == "error" and output.ename != AnswerError.__name__:
            raise MrlabError.tr(
                "The test itself failed: {kind}: {message}",
                kind=output.ename,
                message=output.evalue,
            )
    return [out.data["text/plain"] for out in test.outputs if NOTE in out.get("metadata", {})]


class FlagNotes(NbGraderPreprocessor):
    """Flag each test that has a note, so that the Formgrader lists it until it is resolved."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Processed:
        names = resources["nbgrader"]
        with Gradebook(names["db_url"]) as gradebook:
            for test in nb.metadata.get("mrlab", {}).get("to_check", {}):
                where = names["notebook"], names["assignment"], names["student"]
                gradebook.find_grade(test, *where).needs_manual_grade = True
            gradebook.db.commit()
        return nb, resources
