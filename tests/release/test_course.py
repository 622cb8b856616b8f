"""A course that a release laid out, handed out and began to mark goes on with today's code."""

import html
import shutil

import nbformat
import pytest

from courses import answered, call, export, files_with_a_solution
from mrlab.exercises.answers import code_of
from mrlab.exercises.catalogue import labs_in
from mrlab.planning.cells import define_job
from releases import RELEASES

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("released course")]
PRIVATE = "assignment-51"
FIRST = RELEASES[0]  # it had ten labs, and no partial credit
MEMORISED = 'def best(counts, n): return ["be", "to"] if n == 2 else ["b", "a"]'


def private_lab(release, folder, number="51"):
    """The manual's example under a number of its own, as the manual tells a teacher to copy it."""
    folder.mkdir()
    for old, new in {"42-example.py": f"{number}-exam.py", "lab42.py": f"lab{number}.py"}.items():
        text = (release.root / "tests/example_lab" / old).read_text("utf-8")
        (folder / new).write_text(text.replace("42", number), "utf-8")
    return folder


def hand_in(course, student, assignment, answers):
    file = f"{assignment}/{assignment}.ipynb"
    path = course / "submitted" / student / file
    path.parent.mkdir(parents=True)
    nbformat.write(answered(nbformat.read(course / "release" / file, 4), answers), path)


def solutions(course):
    return {
        f"assignment-{lab.number}": {n: c.solution for n, c in lab.cells.items() if not c.written}
        for lab in labs_in(course / "labs")
    }


@pytest.fixture(scope="module")
def course(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released course")
    (course := folder / "course").mkdir()
    private, old = private_lab(release, folder / "private"), release.variables
    call(course, "python", "-m", "mrlab", "teach", ".", "--private", private, **old)
    shutil.rmtree(private)  # the course has its own copy
    call(course, "nbgrader", "generate_assignment", "assignment-*", **old)
    hand_in(course, "early", PRIVATE, solutions(course)[PRIVATE])
    hand_in(course, "stopped", PRIVATE, {"51-ties": "import os\ndef best(c, n): os._exit(0)"})
    hand_in(course, "memorised", PRIVATE, {"51-ties": MEMORISED})
    call(course, "nbgrader", "autograde", PRIVATE, **old)
    return course


def scores(course, student):
    rows = [row for row in export(course) if row["student_id"] == student and row["score"]]
    return {row["assignment"]: (float(row["score"]), row["status"]) for row in rows}


def test_the_marks_that_it_holds_are_kept(course):
    assert scores(course, "early") == {PRIVATE: (3, "graded")}
    assert scores(course, "stopped") == {PRIVATE: (0, "to check")}


def test_feedback_on_its_marks_shows_no_hidden_case(course):
    marked = course / "autograded/memorised" / PRIVATE / f"{PRIVATE}.ipynb"
    assert "'z': 3" in marked.read_text("utf-8")
    call(course, "nbgrader", "generate_feedback", PRIVATE, "--student=memorised")
    page = html.unescape((course / "feedback/memorised" / PRIVATE / f"{PRIVATE}.html").read_text())
    assert "fails on a tie at the cut" in page and "'z'" not in page


def test_the_solutions_that_it_let_through_are_taken_back(course, release, tmp_path):
    copy = shutil.copytree(course, tmp_path / "copy")
    source, handed_out = copy / "source" / PRIVATE, copy / "release" / PRIVATE
    define_job(code_of(solutions(copy)[PRIVATE]["51-mean-length"]), str(source / "mr_job.py"))
    (source / "ties.py").write_text(solutions(copy)[PRIVATE]["51-ties"])
    call(copy, "nbgrader", "generate_assignment", PRIVATE, "--force", **release.variables)
    assert (handed_out / "ties.py").exists()
    assert files_with_a_solution(handed_out) == ["mr_job.py"] * (release.commit == FIRST)
    if release.commit == FIRST:
        assert "held a solution" in call(copy, "nbgrader", "generate_assignment", PRIVATE)
        assert files_with_a_solution(handed_out) == []
        assert files_with_a_solution(copy / "withdrawn") == ["mr_job.py"]
    call(copy, "nbgrader", "generate_assignment", PRIVATE, "--force")
    assert [file.name for file in handed_out.iterdir()] == [f"{PRIVATE}.ipynb"]


def test_every_assignment_is_marked_in_confinement(course, release):
    right = solutions(course)
    assert len(right) == (11 if release.commit == FIRST else 19)
    for assignment, answers in right.items():
        hand_in(course, "right", assignment, answers)
    cases = str(course / "labs" / "lab51.py")
    wrong = {"51-ties": f"import os\nassert not os.path.exists({cases!r})\n{MEMORISED}"}
    hand_in(course, "half", PRIVATE, right[PRIVATE] | wrong)
    call(course, "nbgrader", "autograde", "assignment-*")
    full = {
        f"assignment-{lab.number}": sum(lab.exercise(name).points for name in answers)
        for lab, answers in zip(labs_in(course / "labs"), right.values(), strict=True)
    }
    assert (full["assignment-04"], full[PRIVATE]) == (9, 3)
    assert scores(course, "right") == {name: (points, "graded") for name, points in full.items()}
    assert scores(course, "half") == {PRIVATE: (2 if release.commit == FIRST else 2.5, "graded")}
    marked = (course / "autograded/half" / PRIVATE / f"{PRIVATE}.ipynb").read_text("utf-8")
    assert "Correct: 51-ties passed 2 inputs" in marked


def test_it_can_be_laid_out_and_handed_out_again(course, tmp_path):
    copy = shutil.copytree(course, tmp_path / "copy", ignore=shutil.ignore_patterns("*.db"))

    def teachers_files():
        files = [copy / "nbgrader_config.py", *copy.glob("labs/*.py"), *copy.glob("source/*/*")]
        return {file: file.read_bytes() for file in files}

    def handed_out():
        notebook = nbformat.read(copy / "release" / PRIVATE / f"{PRIVATE}.ipynb", 4)
        return [cell.source for cell in notebook.cells]

    cases = copy / "labs" / "lab01.py"
    cases.write_text(cases.read_text("utf-8") + "# mine\n", "utf-8")
    shutil.rmtree(copy / "source" / "assignment-01")
    files, cells = teachers_files(), handed_out()
    assert "assignment-01 is made from your" in call(copy, "mrlab", "teach", ".")
    call(copy, "nbgrader", "generate_assignment", PRIVATE, "--force")
    assert files.items() <= teachers_files().items()
    assert handed_out() == cells


def test_a_private_lab_keeps_a_number_that_a_later_lab_of_ours_has(release, tmp_path):
    (course := tmp_path / "course").mkdir()
    private = private_lab(release, tmp_path / "private", "11")
    call(course, "python", "-m", "mrlab", "teach", ".", "--private", private, **release.variables)
    files = {file: file.read_bytes() for file in course.glob("labs/*11*.py")}
    shutil.rmtree(course / "source" / "assignment-11")  # as the manual says, to revise it
    for words in [[], ["--private", private]]:
        assert "11-joins.py, which is left out" in call(course, "mrlab", "teach", ".", *words)
    assert {file: file.read_bytes() for file in course.glob("labs/*11*.py")} == files
    assert "11-mean-length" in (course / "source/assignment-11/assignment-11.ipynb").read_text()
    assert (course / "source" / "assignment-12").is_dir()
