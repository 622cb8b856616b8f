"""A lecturer's round through nbgrader's exchange: from release to feedback, and a regrade."""

import html
import json
import py_compile
import re
import shutil

import nbformat
import pytest

from courses import (
    EXAMPLE,
    SCRIPTS,
    answered,
    call,
    contents,
    copy_of,
    edit,
    export,
    files_with_a_solution,
)
from mrlab.course.editions import METADATA
from mrlab.exercises.answers import code_of
from mrlab.host.folders import write_files
from mrlab.planning.cells import define_job

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("exchange")]
JOB, FUNCTION, QUESTION = "42-mean-length", "42-ties", "42-why-pairs"
ASSIGNMENT = "assignment-42"
FILE = f"{ASSIGNMENT}.ipynb"
SETTINGS = """
c.Exchange.root = {exchange!r}
c.Exchange.cache = {cache!r}
c.CourseDirectory.course_id = "mapreduce"
c.CourseDirectory.ignore = []  # so that nbgrader keeps back nothing by itself
"""
# What the Formgrader does when points are typed in, or typed in and deleted again.
BY_HAND = """
import json, sys
from nbgrader.api import Gradebook
with Gradebook("sqlite:///gradebook.db") as gradebook:
    (student,) = gradebook.students
    for name, points in json.loads(sys.argv[1]).items():
        grade = gradebook.find_grade(name, "assignment-42", "assignment-42", student.id)
        grade.manual_score, grade.needs_manual_grade = points, False
    gradebook.db.commit()
"""


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """A course that is released after its source notebook was run, and a student who fetched it."""
    root = tmp_path_factory.mktemp("exchange")
    course, home, exchange = root / "course", root / "home", root / "exchange"
    for folder in course, home, exchange:
        folder.mkdir()
    call(course, "mrlab", "teach", ".", "--course", EXAMPLE.folder.parent)
    for folder in course, home:
        with (folder / "nbgrader_config.py").open("a") as file:
            file.write(SETTINGS.format(exchange=str(exchange), cache=str(root / "cache")))
    source = course / "source" / ASSIGNMENT
    assert "passes all the tests" in call(course, "nbgrader", "validate", source / FILE)
    assert (source / "mr_mean_length.py").exists()
    (source / "tries").mkdir()
    define_job(code_of(EXAMPLE.cell(JOB).solution), str(source / "tries" / "any_name.py"))
    py_compile.compile(source / "tries" / "any_name.py")
    (source / "ties.py").write_text(EXAMPLE.cell(FUNCTION).solution)  # as %%writefile does
    (source / "words.txt").write_text("for students")
    (source / "files-for-students.txt").write_text("words.txt")
    assert "ties.py is not handed out" in call(
        course, "nbgrader", "generate_assignment", ASSIGNMENT
    )
    assert files_with_a_solution(course / "release") == []
    call(course, "nbgrader", "release_assignment", ASSIGNMENT)
    call(home, "nbgrader", "fetch_assignment", ASSIGNMENT)
    return course, home


def test_a_student_fetches_the_teachers_data_and_no_solution(folders):
    _, home = folders
    fetched = {file.name for file in (home / ASSIGNMENT).rglob("*") if file.is_file()}
    assert fetched == {FILE, "words.txt"}


def mark_by_hand(course, points):
    (script := course.parent / "by_hand.py").write_text(BY_HAND)
    call(course, script, json.dumps(points))


def marks(course):
    (row,) = export(course)
    return row["score"], row["max_score"], row["status"], row["notes"]


def fetched_scores(course, home):
    call(course, "nbgrader", "generate_feedback", ASSIGNMENT)
    call(course, "nbgrader", "release_feedback", ASSIGNMENT)
    call(home, "nbgrader", "fetch_feedback", ASSIGNMENT)
    assert files_with_a_solution(course / "feedback") == files_with_a_solution(home) == []
    assert not list(course.glob("feedback/*/*/ties.py"))
    (page,) = (home / ASSIGNMENT / "feedback").glob("*/*.html")
    text = html.unescape(page.read_text("utf-8"))
    assert "fails on a tie at the cut" in text and "fails on a longer text" in text
    assert not re.search("'z'|thin cat|several answers", text)
    return dict(re.findall(r">([^<>]+)</a> \(Score: (.*?)\)", text))


def test_marks_and_feedback_follow_the_teachers_changes(folders):
    course, home = folders
    answers = {
        JOB: EXAMPLE.cell(JOB).solution.replace(".lower()", ".title()"),
        FUNCTION: 'def best(counts, n): return ["be", "to"] if n == 2 else ["b", "a"]',
        QUESTION: "Means of means are not means.",
    }
    notebook = answered(nbformat.read(home / ASSIGNMENT / FILE, 4), answers)
    notebook.cells.append(nbformat.v4.new_code_cell("def best(): 0"))
    nbformat.write(notebook, home / ASSIGNMENT / FILE)
    call(home, "nbgrader", "submit", ASSIGNMENT)
    call(course, "nbgrader", "collect", ASSIGNMENT)
    call(course, "nbgrader", "autograde", ASSIGNMENT)
    *row, notes = marks(course)
    assert row == ["0.5", "5.0", "to check"]
    assert "42-why-pairs waits" in notes and "42-ties has several answers" in notes

    mark_by_hand(course, {QUESTION: 2, f"test-{FUNCTION}": None})
    assert marks(course) == ("2.5", "5.0", "graded", "")
    scores = {JOB: "0.0 / 2.0", FUNCTION: "0.5 / 1.0", QUESTION: "2.0 / 2.0"}
    assert fetched_scores(course, home) == scores

    corrected = copy_of(EXAMPLE, course.parent / "week 5")
    update = ["mrlab", "teach", ".", "--course", corrected.folder.parent, "--update", "42"]
    edit(corrected.source, "Make ties come", "Ties must come")
    assert "autograde" not in call(course, *update)
    assert marks(course) == ("2.5", "5.0", "graded", "")  # prose changes no mark
    edit(corrected.definitions, "points=1", "points=6")
    call(course, *update)
    assert "points have changed since it was graded" in marks(course)[3]
    call(course, "nbgrader", "generate_assignment", ASSIGNMENT, "--force")
    assert "Ties must come" in (course / "release" / ASSIGNMENT / FILE).read_text("utf-8")
    call(course, "nbgrader", "autograde", ASSIGNMENT, "--force")
    assert not list(course.glob("feedback/*/*/*.html"))
    assert marks(course)[:2] == ("5.0", "10.0")
    assert fetched_scores(course, home) == scores | {FUNCTION: "3.0 / 6.0"}

    mark_by_hand(course, {QUESTION: 0, f"test-{JOB}": 0.4, f"test-{FUNCTION}": 0.8})
    assert marks(course) == ("1.2", "10.0", "graded", "")


def test_edited_points_reach_a_new_release(course):
    cases = course / "labs" / EXAMPLE.name / "exercises.py"
    cases.write_text(re.sub(r"points=\d", "points=4", cases.read_text("utf-8")), "utf-8")
    source = nbformat.read(course / "source" / ASSIGNMENT / FILE, 4)
    next(c for c in source.cells if c.id == f"test-{JOB}").metadata.nbgrader.points = 9  # toolbar
    nbformat.write(source, course / "source" / ASSIGNMENT / FILE)
    call(course, "nbgrader", "generate_assignment", ASSIGNMENT, "--force")
    tests = [
        cell
        for cell in nbformat.read(course / "release" / ASSIGNMENT / FILE, 4).cells
        if cell.id.startswith("test-")
    ]
    assert [test.metadata.nbgrader.points for test in tests] == [9, 4]
    assert tests[1].source.startswith("# 4 points.")


@pytest.fixture
def course(folders, tmp_path):
    """A copy, in which a student has handed in the assignment."""
    course = shutil.copytree(folders[0], tmp_path / "course")
    shutil.copytree(course / "release", course / "submitted" / "ann")
    (course / "autograded" / "ann" / ASSIGNMENT).mkdir(parents=True)
    return course


def test_without_confinement_or_its_settings_autograde_changes_nothing(course, tmp_path):
    command = ["nbgrader", "autograde", ASSIGNMENT, "--student=ann", "--force"]
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho No user namespaces >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    log = call(course, *command, status=1, PATH=f"{tmp_path}:{SCRIPTS}")
    assert "No user namespaces" in log and "MRLAB_THROWAWAY_MACHINE=1" in log

    with (course / "nbgrader_config.py").open("a") as file:
        file.write("c.RunTests.seconds = 1 minute")
    assert "correct the error in nbgrader_config.py" in call(course, *command, status=1)
    assert list((course / "autograded" / "ann" / ASSIGNMENT).iterdir()) == []


def test_a_folder_of_a_later_format_is_refused(course):
    edit(course / "mrlab.json", '"format": 3', '"format": 4, "more": 1')
    before = contents(course)
    for words in ["mrlab", "teach", "."], ["nbgrader", "autograde", ASSIGNMENT, "--force"]:
        assert "was made by a later mrlab" in call(course, *words, status=1)
    assert contents(course) == before


def test_a_second_notebook_is_not_handed_out(course):
    shutil.copy(course / "source" / ASSIGNMENT / FILE, course / "source" / ASSIGNMENT / "b.ipynb")
    words = ["generate_assignment", ASSIGNMENT, "--force", "--no-db"]
    assert "would hand out" in call(course, "nbgrader", *words, status=1)
    assert not (course / "release" / ASSIGNMENT).exists()


def test_a_plain_nbgrader_assignment_is_confined_too(course):
    config = str(course / "nbgrader_config.py")
    test = nbformat.v4.new_code_cell(f"assert two == 2 and not os.path.exists({config!r})")
    roles = {"grade": True, "solution": False, "locked": True, "task": False}
    test.metadata.nbgrader = roles | {"grade_id": "test", "points": 3, "schema_version": 3}
    cells = [nbformat.v4.new_code_cell("import os; two = 2"), test]
    write_files(course / "source" / "plain", {"solution.py": b"two = 2"})
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=METADATA)
    nbformat.write(notebook, course / "source" / "plain" / "plain.ipynb")
    call(course, "nbgrader", "generate_assignment", "plain")
    assert [file.name for file in (course / "release" / "plain").iterdir()] == ["plain.ipynb"]
    shutil.copytree(course / "release" / "plain", course / "submitted" / "ann" / "plain")
    call(course, "nbgrader", "autograde", "plain")
    rows = {(row["assignment"], row["student_id"]): row["score"] for row in export(course)}
    assert rows["plain", "ann"] == "3.0"
