"""A marking folder that a release made, handed out and began to mark goes on with today's code."""

import html
import json
import os
import re
import shutil
from dataclasses import replace
from itertools import count

import nbformat
import pytest

import update_catalogues
from courses import call, contents, copy_of, edit, export, files_with_a_solution, hand_in
from mrlab.exercises.attempts import defined
from mrlab.exercises.catalogue import Lab, course_labs, installed_lab, labs_in
from mrlab.exercises.judge import judge
from mrlab.grading import flat
from mrlab.grading.layout import lay_out
from mrlab.grading.migration import open_folder
from mrlab.host.folders import write_files
from mrlab.language import choose_locale
from mrlab.planning.cells import define_job
from releases import RELEASES, Release

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("released course")]
PRIVATE = "assignment-51"
FIRST, SECOND = RELEASES  # the first had ten labs, and no partial credit, data files or Chinese
MEMORISED = 'def best(counts, n): return ["be", "to"] if n == 2 else ["b", "a"]'
RANKED = "def best(counts, n): return sorted(counts, key=lambda w: (-counts[w], w))[:n]"
# Answers with the right output, against the rules that used private names: (name, edit, complaint)
BREAK_A_RULE = [
    ("08-quick-fire", ("words in values:", "words in sorted(values):"), "in order itself"),
    ("09-route", ('"mapreduce.job.reduces": 3', '"mapreduce.job.reduces": 1'), "in 1 part file,"),
    ("09-route", ('"mapreduce.job.reduces": 3', '"mapreduce.job.reduces": 2'), "in 2 part files,"),
]


def private_labs(release, folder):
    """The manual's example under two numbers, one of which our course uses too."""
    folder.mkdir()
    for number in "11", "51":
        names = {"42-example.py": f"{number}-exam.py", "lab42.py": f"lab{number}.py"}
        for old, new in names.items():
            text = (release.root / "tests/example_lab" / old).read_text("utf-8")
            (folder / new).write_text(text.replace("42", number), "utf-8")
    if release.commit != FIRST:
        write_files(folder, {"texts/a.txt": b"an ant bit"})
        edit(folder / "lab51.py", '"an ant bit"', 'open("texts/a.txt").read()')
    return folder


@pytest.fixture(scope="module")
def old(release, tmp_path_factory):
    """A folder that today's code has not seen, with marks and with a teacher's edits."""
    folder = tmp_path_factory.mktemp("released course")
    (course := folder / "course").mkdir()
    private, variables = private_labs(release, folder / "private"), release.variables
    call(course, "mrlab", "teach", ".", "--private", private, **variables)
    edit(course / "labs" / "lab01.py", "hints=", "points=7, hints=")
    write_files(course / "labs", {".git/HEAD": b"mine"})
    job = (private / "51-exam.py").read_text("utf-8").partition("# %%job\n")[2].partition("# %%")[0]
    define_job(job, str(course / "source" / PRIVATE / "mr_job.py"))
    (course / "source" / PRIVATE / "ties.py").write_text(RANKED)
    call(course, "nbgrader", "generate_assignment", "assignment-[05][18]", **variables)
    hand_in(course, "early", PRIVATE, {"51-ties": RANKED})
    hand_in(course, "stopped", PRIVATE, {"51-ties": "import os\ndef best(c, n): os._exit(0)"})
    hand_in(course, "memorised", PRIVATE, {"51-ties": MEMORISED})
    call(course, "nbgrader", "autograde", PRIVATE, **variables)
    export(course, **variables)
    return course


@pytest.fixture(scope="module")
def course(old, tmp_path_factory):
    """The same, after one command of today's."""
    course = shutil.copytree(old, tmp_path_factory.mktemp("migrated") / "my 课程")
    assert "is now a folder" in call(course, "nbgrader", "db", "student", "list")
    return course


@pytest.fixture
def small(old, tmp_path):
    """A copy with only the private lab, which is quick to migrate."""
    return shutil.copytree(old, tmp_path / "small", ignore=lambda _, names: others(names))


def others(names):
    return [name for name in names if re.match(r"(lab|assignment-)?[01]\d\b", name)]


def scores(course, student):
    rows = [row for row in export(course) if row["student_id"] == student and row["score"]]
    return {row["assignment"]: (float(row["score"]), row["status"]) for row in rows}


def test_the_marks_that_it_holds_are_kept(course, old):
    assert scores(course, "early") == {PRIVATE: (1, "graded")}
    assert scores(course, "stopped") == {PRIVATE: (0, "to check")}
    before, after = (marks_in(folder / "grades.csv") for folder in (old, course))
    assert len(before) == 3 and before == after


def marks_in(file):
    return [line for line in file.read_text("utf-8").splitlines() if line.startswith(PRIVATE)][:3]


def test_marks_follow_a_change_to_the_cases_before_or_after_it(small, release):
    if release.commit == FIRST:  # it could not tell that the cases had changed
        open_folder(small)
    (cases,) = [*small.glob("labs/lab51.py"), *small.glob("labs/51-exam/exercises.py")]
    edit(cases, '"z": 3', '"z": 4')
    assert scores(small, "early") == {PRIVATE: (1, "to check")}


def test_it_is_migrated_once_and_no_file_is_lost(course, old, release):
    before, after = contents(old), contents(course)
    (backup,) = course.glob("backup/*")
    moved = contents(backup) | {f"release/{n}": d for n, d in withdrawn(course).items()}
    for name, data in before.items():
        if "__pycache__" not in name and name not in ("grades.csv", "gradebook.db"):
            assert moved.get(name, after.get(name)) == data, name
    assert not any(name.startswith(("source", "submitted")) for name in moved)
    assert labs_in(course / "labs")[0].exercise("01-word-lengths").points == 7
    assert after["labs/.git/HEAD"] == b"mine"
    assert ("labs/51-exam/texts/a.txt" in after) == (release.commit != FIRST)
    assert "is now a folder" not in call(course, "nbgrader", "db", "student", "list")
    assert contents(course) == after


def withdrawn(course):
    return {
        n: data for folder in course.glob("withdrawn/*") for n, data in contents(folder).items()
    }


def test_an_interrupt_at_any_step_loses_nothing(small, tmp_path):
    def outcome(folder):
        files = contents(folder)
        kept = {data for name, data in files.items() if name.startswith(("backup", "withdrawn"))}
        return kept, {n: d for n, d in files.items() if not n.startswith(("backup", "withdrawn"))}

    open_folder(whole := shutil.copytree(small, tmp_path / "whole"))
    for step in count():
        folder, calls = shutil.copytree(small, tmp_path / str(step)), count()
        with pytest.MonkeyPatch.context() as patch:
            for name in "rename", "replace":
                patch.setattr(os, name, interrupted(getattr(os, name), calls, step))
            try:
                open_folder(folder)
                break
            except KeyboardInterrupt:
                pass
        open_folder(folder)
        assert outcome(folder) == outcome(whole), step
    assert step >= 8


def interrupted(function, calls, step):
    def call_or_stop(*arguments):
        if next(calls) == step:
            raise KeyboardInterrupt
        return function(*arguments)

    return call_or_stop


def test_if_the_migration_fails_nothing_is_marked(small):
    (small / "backup").write_text("in the way")
    hand_in(small, "late", PRIVATE, {"51-ties": RANKED})
    assert "Nothing was done in" in call(small, "nbgrader", "autograde", PRIVATE, status=1)
    assert not (small / "autograded" / "late").exists() and (small / "labs" / "lab51.py").exists()
    (small / "backup").unlink()
    assert scores(small, "early") == {PRIVATE: (1, "graded")}


def test_feedback_on_its_marks_shows_no_hidden_case(course):
    marked = course / "autograded/memorised" / PRIVATE / f"{PRIVATE}.ipynb"
    assert "'z': 3" in marked.read_text("utf-8")
    call(course, "nbgrader", "generate_feedback", PRIVATE, "--student=memorised")
    page = html.unescape((course / "feedback/memorised" / PRIVATE / f"{PRIVATE}.html").read_text())
    assert "fails on a tie at the cut" in page and "'z'" not in page


def test_marked_notebooks_behind_a_link_are_migrated_and_others_show_nothing(small, tmp_path):
    elsewhere = shutil.move(small / "autograded", tmp_path / "elsewhere")
    (small / "autograded").symlink_to(elsewhere)
    late = shutil.move(elsewhere / "memorised", tmp_path / "memorised")
    assert scores(small, "early") == {PRIVATE: (1, "graded")}
    shutil.move(late, elsewhere / "memorised")
    call(small, "nbgrader", "generate_feedback", PRIVATE, "--student=memorised")
    page = (small / "feedback/memorised" / PRIVATE / f"{PRIVATE}.html").read_text("utf-8")
    assert "'z'" not in html.unescape(page)


def test_the_solutions_that_it_let_through_are_taken_back(small, release):
    handed_out, leaked = small / "release" / PRIVATE, ["mr_job.py"] * (release.commit == FIRST)
    assert (handed_out / "ties.py").exists() and files_with_a_solution(handed_out) == leaked
    log = call(small, "nbgrader", "generate_assignment", PRIVATE)
    assert ("held a solution" in log) == bool(leaked)
    assert files_with_a_solution(handed_out) == []
    assert files_with_a_solution(small / "withdrawn") == leaked
    call(small, "nbgrader", "generate_assignment", PRIVATE, "--force")
    assert [file.name for file in handed_out.iterdir()] == [f"{PRIVATE}.ipynb"]


def verdict_on(lab, name, change=("", ""), audit=False):
    exercise, cell = lab.exercise(name), lab.cell(name)
    audit = audit and exercise.audit
    whole = replace(exercise, cases=[*exercise.cases, *exercise.hidden], audit=audit)
    with defined(cell.solution.replace(*change), cell.defines) as answer:
        return judge(whole, cell, answer)


def runs(lab, name):
    """All that decides what a solution gives, and what its audit finds."""
    if not (lab and name in lab.exercises):
        return None
    audited = [replace(case, about="", tip="", rule=None) for case in lab.exercises[name].audited]
    return lab.cells[name].solution, audited


def test_every_lab_has_only_documented_names_and_passes_its_solutions(course, release):
    labs = labs_in(course / "labs")
    assert len(labs) == (12 if release.commit == FIRST else 19)
    for lab in labs:
        code = lab.definitions.read_text("utf-8")
        assert {*re.findall(r"(?:from|import) (mrlab\S*)", code)} == {"mrlab.exercises"}, lab.name
        assert ".program" not in code
        for name in lab.exercises:
            # The tests of today's labs do the same audit, which is slow, if nothing has changed.
            is_old = runs(lab, name) != runs(installed_lab(lab.number), name)
            assert (verdict := verdict_on(lab, name, audit=is_old)).is_correct, verdict


def test_it_is_marked_in_confinement(course, release, tmp_path):
    course = shutil.copytree(course, tmp_path / "copy")
    labs = {lab.number: lab for lab in labs_in(course / "labs")}
    solution = labs["08"].cell("08-quick-fire").solution
    hand_in(course, "half", "assignment-08", {"08-quick-fire": solution})
    secrets = [str(labs["51"].definitions), *map(str, course.glob("backup/*/labs/lab51.py"))]
    wrong = f"import os\nassert not any(map(os.path.exists, {secrets!r}))\n{MEMORISED}"
    answers = {"51-mean-length": labs["51"].cell("51-mean-length").solution, "51-ties": wrong}
    hand_in(course, "half", PRIVATE, answers)
    call(course, "nbgrader", "autograde", "assignment-[05][18]", "--student=half")
    assert len(secrets) == 2 and scores(course, "half") == {
        "assignment-08": (labs["08"].exercise("08-quick-fire").points, "graded"),
        PRIVATE: (2 if release.commit == FIRST else 2.5, "graded"),
    }
    marked = (course / "autograded/half" / PRIVATE / f"{PRIVATE}.ipynb").read_text("utf-8")
    assert "Correct: 51-ties passed 2 inputs" in marked


def test_it_can_be_laid_out_and_handed_out_again(old, tmp_path, capsys):
    copy = shutil.copytree(old, tmp_path / "copy", ignore=shutil.ignore_patterns("*.db"))

    def handed_out():
        notebook = nbformat.read(copy / "release" / PRIVATE / f"{PRIVATE}.ipynb", 4)
        return [cell.source for cell in notebook.cells]

    for number in "01", "11":  # as the manual says, to revise an assignment
        shutil.rmtree(copy / "source" / f"assignment-{number}")
    files, cells = contents(copy / "source"), handed_out()
    lay_out(copy, old.parent / "private")
    said = capsys.readouterr()
    assert "assignment-01 is made from your" in said.out
    assert "11-joins, which is left out" in said.err and not re.search(r"copies: .*51", said.err)
    call(copy, "nbgrader", "generate_assignment", PRIVATE, "--force")
    now = contents(copy / "source")
    assert files.items() <= now.items() and handed_out() == cells
    assert b"# 7 points." in now["assignment-01/assignment-01.ipynb"]
    assert b"11-mean-length" in now["assignment-11/assignment-11.ipynb"]
    assert "assignment-12/assignment-12.ipynb" in now


def test_a_teachers_own_use_of_a_name_and_their_line_ends_stay():
    code = b"\xef\xbb\xbffrom mrlab.result import Result, finished\r\nfinished(x)  # \xd6\xd0\r\n"
    assert flat.with_documented_names(code) == code.replace(
        b"from mrlab.result import Result, ",
        b"from mrlab.exercises import Result\r\nfrom mrlab.exercises import loaded_job\r\n"
        b"from mrlab.result import ",
    )


# What a release says in Chinese of each exercise: its cell, hints, cases and complaints.
PASSAGES = """
import ast, json, os, sys
from mrlab.exercises.catalogue import labs_in
from mrlab.messages import catalogue
from pathlib import Path

os.environ["MRLAB_LOCALE"] = "zh_CN"
said = {}
for lab in labs_in(Path(sys.argv[1])):
    said |= {name: [lab.cell(name).text] for name in lab.cells}
    for name in lab.exercises:
        each = lab.exercise(name)
        cases = [*each.cases, *each.hidden]
        said[name] += [*each.hints, *(t for case in cases for t in (case.about, case.tip))]
    calls = [n for n in ast.walk(ast.parse(lab.definitions.read_bytes())) if type(n) is ast.Call]
    calls = [call for call in calls if ast.unparse(call.func) in ("tr", "plural")]
    said[lab.number] = {c.args[-1].value: catalogue()[c.args[-1].value] for c in calls}
print(json.dumps(said))
"""


@pytest.fixture(scope="module")
def chinese(tmp_path_factory):
    """A Chinese folder of the second release, migrated after we reworded a hint and a complaint."""
    release = Release.unpack(SECOND, tmp_path_factory.mktemp("release"))
    course = tmp_path_factory.mktemp("课程")
    call(course, "mrlab", "teach", ".", "--locale", "zh_CN", **release.variables)
    call(course, "nbgrader", "generate_assignment", "assignment-08", **release.variables)
    said = json.loads(release.python("-c", PASSAGES, course / "labs"))
    lab = copy_of(installed_lab("08"), tmp_path_factory.mktemp("reworded"))
    edit(lab.definitions, "Let the shuffle do that.", "Leave that to the shuffle.")
    hint = lab.exercises["08-range"].hints[0]
    edit(lab.definitions, hint[:30], f"First: {hint[:30]}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(update_catalogues, "path_of", lambda *_: lab.folder / "zh_CN.po")
        catalogue = update_catalogues.load("zh_CN", "labs/08")
        catalogue.update(update_catalogues.passages(Lab(lab.folder)))
        update_catalogues.save(catalogue, "zh_CN", "labs/08")
        assert hint not in catalogue
        labs = [lab if each.name == lab.name else each for each in course_labs()]
        patch.setattr(flat, "course_labs", lambda: labs)
        open_folder(course)
    return course, said


def test_a_chinese_folder_keeps_every_passage(chinese):
    course, said = chinese
    choose_locale("zh_CN")
    labs = labs_in(course / "labs")
    assert len(labs) == 18 and sum(len(said[lab.number]) for lab in labs) > 20
    for lab in labs:
        assert {text: lab.translate(text) for text in said[lab.number]} == said[lab.number]
        for name in lab.cells:
            passages = [lab.cell(name).text]
            if each := name in lab.exercises and lab.exercise(name):
                cases = [*each.cases, *each.hidden]
                passages += [*each.hints, *(t for case in cases for t in (case.about, case.tip))]
            assert passages == said[name]


@pytest.mark.parametrize(("name", "change", "complaint"), BREAK_A_RULE)
def test_its_rewritten_rules_still_complain(chinese, name, change, complaint):
    (lab,) = [lab for lab in labs_in(chinese[0] / "labs") if lab.number == name[:2]]
    assert complaint in str(verdict_on(lab, name, change))
    choose_locale("zh_CN")
    assert not re.search("But|part file", str(verdict_on(lab, name, change)))


def test_a_chinese_folder_is_marked_in_chinese(chinese):
    course, (name, change, _) = chinese[0], BREAK_A_RULE[0]
    solution = Lab(course / "labs" / installed_lab("08").name).cell(name).solution
    hand_in(course, "ann", "assignment-08", {name: solution.replace(*change)})
    call(course, "nbgrader", "autograde", "assignment-08")
    marked = (course / "autograded/ann/assignment-08/assignment-08.ipynb").read_text("utf-8")
    assert "请把排序交给 Shuffle" in marked and "fails on" not in marked
