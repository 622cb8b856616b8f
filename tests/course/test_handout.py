"""`mrlab init --course`: what a lecturer's handout holds, and what works in it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import jupytext
import nbformat
import pytest

from mrlab.course.editions import student_edition
from mrlab.course.handout import make_handout
from mrlab.course.outputs import edition_folder
from mrlab.errors import InputError
from mrlab.exercises import hint, lookup, solution, use_checks
from mrlab.exercises.catalogue import Lab, course_labs, installed_lab
from mrlab.exercises.lessons import read_cells
from mrlab.exercises.lookup import HandedOutLab

LESSON = '''\
# %% [markdown]
# # 06 · 期末 exam

# %%
import mrlab

# %% [markdown]
# Count the words.

# %% exercise="06-count"
# %%job
from mrjob.job import MRJob


class Count(MRJob):
    def mapper(self, _, line):
        # BEGIN SOLUTION
        # SECRET comment in a solution
        for SECRET_word in line.split():
            # %s is no magic
            yield SECRET_word, 1
        # END SOLUTION

    def reducer(self, word, ones):
        yield word, sum(ones)


# %% [markdown]
# List the words that occur twice.

# %% exercise="06-twice"
def twice(counts):
    """The words with the count 2."""
    # BEGIN SOLUTION
    return [SECRET for SECRET in counts if counts[SECRET] == 2]
    # END SOLUTION


# %% [markdown]
# Why?

# %% [markdown] question="06-why"
# A SECRET answer.

# %% [markdown]
# How?

# %% [markdown] question='06-how'
# An open answer.
'''
EXERCISES = '''\
"""SECRET: the hidden cases test capitals."""
from collections import Counter
from pathlib import Path

from mrlab.exercises import Call, Case, Complaint, Exercise

TEXTS = Path("texts.txt").read_text().splitlines()
CASES = [Case(about, text) for about, text in zip(["one", "two", "SECRET name"], TEXTS)]


def reference(text):
    SECRET_counts = Counter(text.split())
    return SECRET_counts


def shuffles_at_most(most):
    def rule(result):
        """SECRET docstring"""
        # SECRET comment
        if result.counters["Map-Reduce Framework"]["Reduce input records"] > most:
            return Complaint("But over {most} records were shuffled.", most=most)

    return rule


EXERCISES = [
    Exercise(
        "06-count",
        hints=["Split the line."],
        cases=[Case("the example", "a b a", expect=reference("a b a"), rule=shuffles_at_most(3))]
        + CASES[:2],
        hidden=CASES[2:],
        audit=False,
    ),
    Exercise(
        "06-twice",
        cases=[Call("the example", [{"a": 2}], expect=["a"]), Call("more", [Counter("bbaac")])],
        hidden=[Call("SECRET call", [{"SECRET key": 2}], rule=lambda v: None if v else "SECRET")],
        view=lambda words: sorted(words),
    ),
    Exercise("06-next-year", cases=[Call("SECRET draft", [], expect=1)]),
]
'''
PASSAGES = {
    "Split the line.": "切分这一行。",
    "But over {most} records were shuffled.": "但 Shuffle 的记录超过了 {most} 条。",
    "An open answer.": "公开的答案。",
    "A SECRET answer.": "机密的答案。",
    "SECRET name": "机密的名字",
    "SECRET comment in a solution": "机密的注释",
}
FILES = {
    "lesson.py": LESSON,
    "exercises.py": EXERCISES,
    "zh_CN.po": "".join(f'msgid "{a}"\nmsgstr "{b}"\n\n' for a, b in PASSAGES.items()),
    "lab.toml": 'solutions = ["06-how"]  # SECRET\n',
    "checks.py": "WRONG = {}  # SECRET\n",
    "texts.txt": "x y\ny y z\nSECRET input\n",
    "files/data/词.txt": "for students",
    "files/__pycache__/answer.cpython-311.pyc": "SECRET",
    "files/.ipynb_checkpoints/answer.py": "SECRET",
}


def write_course(folder, changes=None, encode=str.encode):
    for name, text in (FILES | (changes or {})).items():
        path = folder / "06-exam" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else encode(text))
    return folder


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def ours(number, course):
    """A copy of one of our labs, in a lecturer's course."""
    lab = installed_lab(number)
    return Lab(shutil.copytree(lab.folder, course / lab.name))


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.mark.parametrize("locale", ["en", "zh_CN"])
def test_a_handout_holds_no_hidden_case_and_no_kept_back_solution(cli, tmp_path, locale):
    course = write_course(tmp_path / "我的 course")
    assert cli("init", "out", "--course", course, "--locale", locale)[0] == 0
    files = contents(tmp_path / "out")
    checks = {f"mrlab-checks/06-exam/{n}" for n in ("answers.json", "exercises.py", "zh_CN.po")}
    assert set(files) == {"06-exam.ipynb", "data/词.txt", "mrlab-checks/edition.json", *checks}
    everything = b"".join(files.values()).decode()
    assert "公开的答案" in everything
    assert [word for word in ("SECRET", "机密", str(tmp_path)) if word in everything] == []
    nbformat.validate(json.loads(files["06-exam.ipynb"]))


def test_init_counts_the_solutions(cli, tmp_path):
    rows = cli("init", "out", "--course", write_course(tmp_path / "course"))[1]
    assert rows == [["Copied 1 lab to out."], ["Solutions handed out: 1. Kept back: 3."]]
    write_course(tmp_path / "course", {"lab.toml": "solutions = true"})
    assert cli("init", "all", "--course", "course")[1][1] == [
        "Solutions handed out: 4. Kept back: 0."
    ]


STUDENT = '''
import os, sys
import mrlab
from mrlab.exercises import check, hint, solution
exec(sys.argv[-1])
os.chdir("/")
JOB = """from mrjob.job import MRJob
class Count(MRJob):
    def mapper(self, _, line):
        for word in line.split():
            for one in ONES:
                yield word, one
    def reducer(self, word, ones):
        yield word, sum(ones)
"""
def job(ones):
    os.chdir(sys.argv[-2])
    get_ipython().run_cell_magic("job", "", JOB.replace("ONES", ones))
    return Count
hint("06-count")
solution("06-how")
check("06-twice", lambda counts: sorted(word for word in counts if counts[word] == 2))
check("06-twice", lambda counts: ["a"])
check("06-count", job("[1]"))
mrlab.set_locale("zh_CN")
hint("06-count")
check("06-count", job("[1, 0]"))
'''


@pytest.mark.slow
def test_checks_work_from_a_subfolder_after_chdir_and_with_the_course_gone(cli, tmp_path):
    cli("init", "out", "--course", write_course(tmp_path / "course"))
    shutil.rmtree(tmp_path / "course")
    set_up = nbformat.read("out/06-exam.ipynb", 4).cells[1].source
    assert 'use_checks("handout")' in set_up
    (tmp_path / "student.py").write_text(STUDENT)
    command = [sys.executable, "-m", "IPython", tmp_path / "student.py", tmp_path, set_up]
    variables = os.environ | {"IPYTHONDIR": str(tmp_path / "ipython"), "MRLAB_PROGRESS": "0"}
    said = subprocess.check_output(command, cwd="out/data", env=variables, encoding="utf-8")
    expected = [
        "Hint 1 of 1: Split the line.",
        "An open answer.",
        "Correct: 06-twice passed 2 inputs.",
        "Incorrect: 06-twice fails on more.",
        "Correct: 06-count passed 3 inputs.",
        "切分这一行。",
        "但 Shuffle 的记录超过了 3 条。",
    ]
    assert [words for words in expected if words not in said] == [], said


def test_a_kept_back_solution_says_so(cli, tmp_path):
    cli("init", ".", "--course", write_course(tmp_path / "course"))
    for name in ("06-count", "06-why"):
        with pytest.raises(InputError, match=f"not handed out the solution of {name}"):
            solution(name)


def test_a_corrected_lab_is_judged_only_by_its_handout(cli, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(lookup, "_chosen", "")
    lab, untouched = ours("06", tmp_path / "course"), ours("05", tmp_path / "course")
    edit(lab.definitions, "Try heapq.nsmallest.", "Try sorting.")
    cli("init", "out", "--course", "course")
    name = f"{untouched.name}.ipynb"
    assert Path("out", name).read_bytes() == (edition_folder() / name).read_bytes()
    cells = [c for c in nbformat.read(f"out/{lab.name}.ipynb", 4).cells if c.cell_type == "code"]
    assert cells[-1].outputs

    def second_hint(folder):
        monkeypatch.chdir(tmp_path / folder)
        hint("06-rarest", 2)
        return capsys.readouterr().out

    exec(cells[0].source, {})
    assert "Try sorting." in second_hint("out")
    cli("init", "../other")
    for elsewhere in (".", "other"):
        with pytest.raises(InputError, match="beside the folder mrlab-checks"):
            second_hint(elsewhere)
    use_checks("installed")  # as an assignment does
    assert "Try heapq.nsmallest." in second_hint("out")


def test_checks_in_a_folder_that_all_users_share_are_not_run(cli, tmp_path, monkeypatch):
    cli("init", "shared", "--course", write_course(tmp_path / "course"))
    Path("shared").chmod(0o1777)
    monkeypatch.chdir("shared/data")
    with pytest.raises(InputError, match="There is no exercise '06-count'"):
        hint("06-count")


def test_checks_are_found_after_a_folder_above_the_kernel_is_renamed(cli, tmp_path, monkeypatch):
    cli("init", "old/out", "--course", write_course(tmp_path / "course"))
    monkeypatch.syspath_prepend(tmp_path / "old/out")  # where the program started
    monkeypatch.delitem(sys.modules, "IPython", raising=False)
    monkeypatch.chdir(Path("old").rename("new") / "out")
    with pytest.raises(InputError, match="not handed out the solution of 06-count"):
        solution("06-count")


def ran(notebook):
    cells = nbformat.read(notebook, 4).cells
    return [(cell.source, cell.execution_count) for cell in cells if cell.cell_type == "code"]


def test_stored_outputs_stay_up_to_the_first_changed_code(cli, tmp_path):
    lab = ours("06", tmp_path / "course")
    edit(lab.source, "The list is not sorted.", "This list is not sorted.")
    edit(lab.source, "[5, 9, 2, 7, 4]", "[5, 9, 2, 7, 1]")
    cli("init", "out", "--course", "course")
    counts = [count for _, count in ran(f"out/{lab.name}.ipynb")]
    assert counts[0] == 1 and set(counts[1:]) == {None}


def test_our_handed_out_cases_are_our_visible_ones(tmp_path):
    make_handout(course_labs(), tmp_path)
    for lab in course_labs():
        copy = HandedOutLab(tmp_path / "mrlab-checks" / lab.name)
        assert copy.cells == lab.cells and not copy.answers["own"]
        for name, exercise in lab.exercises.items():
            handed = copy.exercises[name]
            assert not handed.hidden and handed.hints == exercise.hints
            for mine, theirs in zip(exercise.cases, handed.cases, strict=True):
                rules = [case.rule and case.rule.__code__.co_names for case in (mine, theirs)]
                assert vars(mine) | {"rule": rules[0]} == vars(theirs) | {"rule": rules[1]}


AWKWARD = """\
import re, os.path
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from math import floor as down
from mrlab.exercises import Call, Exercise

Case = "a name that mrlab has too"
WORD, LIMIT = re.compile("[a-z]+", re.I), 2

@dataclass
class Point:
    x: int
    limit: int = LIMIT

@cache
def depth(n):
    return n and 1 + TABLE["depth"](n - 1)

TABLE = {"depth": depth}

def above(least, value):
    return f"{value['n']} > {least}"

def starting(first):
    return lambda v: first + Case[0]

RULES = [lambda v: "first", starting("b"), starting("c")]
RULES += [lambda v: str(down(2.5))]
RULES += [lambda v, n=n: str(n) for n in (1, 2)]
RULES += [partial(above, 7), lambda v: str(depth(3))]
RULES += [lambda v: os.path.basename("a/b")]
RULES += [lambda v: WORD.findall("A1")[0] + str(Point(1))]
VALUES = [{3, 1}, set(), frozenset("ab"), (1,), range(3), float("inf"), b"\\xff"]
VALUES += [Counter("aab"), len]
CASES = [Call("a rule", VALUES, expect=[], rule=rule) for rule in RULES]
EXERCISES = [
    Exercise("06-twice", cases=CASES, view=sorted),
    Exercise("06-count", cases=[Call("any", [], expect=[])]),
]
"""


def test_rules_views_and_arguments_of_many_kinds_are_handed_out(tmp_path):
    (lab,) = course_labs(write_course(tmp_path / "course", {"exercises.py": AWKWARD}))
    make_handout([lab], tmp_path / "out")
    mine = lab.exercises["06-twice"]
    theirs = HandedOutLab(tmp_path / "out/mrlab-checks/06-exam").exercises["06-twice"]
    said = "first ba ca 2 1 2 9>7 3 b APoint(x=1,limit=2)"
    assert [case.rule({"n": 9}).replace(" ", "") for case in theirs.cases] == said.split()
    assert theirs.view is sorted
    for one, other in zip(mine.cases[0].input, theirs.cases[0].input, strict=True):
        assert repr(one) == repr(other) or (one == other and type(one) is type(other))


def changed(file, old, new):
    assert old in FILES[file]
    return {file: FILES[file].replace(old, new)}


VIEW = "lambda words: sorted(words)"
COPY = "\ndef twice(counts):\n    return [SECRET for SECRET in counts if counts[SECRET] == 2]\n"
REFUSED = {
    "hidden case 'SECRET name'": changed("exercises.py", VIEW, "lambda words: TEXTS"),
    "06-twice: students would get its solution": {
        "exercises.py": COPY + EXERCISES.replace(VIEW, "lambda words: twice(words)")
    },
    "06-twice can't be handed out": changed(
        "exercises.py", 'Counter("bbaac")', "Counter([Path()])"
    ),
    "uses <lambda> (exercises.py:39)": changed("exercises.py", VIEW, f"[lambda a: a, {VIEW}][1]"),
    "uses builtins.list_iterator": changed("exercises.py", '{"a": 2}', "iter([])"),
    "uses __file__": changed("exercises.py", VIEW, "lambda words: open(__file__)"),
    "06-exam/exercises.py, line 7: FileNotFound": changed("exercises.py", "texts.txt", "none"),
    "06-exam/exercises.py, line 11: SyntaxError": changed("exercises.py", "def reference", "df r"),
    "06-twice is not among the EXERCISES": changed("exercises.py", '"06-twice"', '"06-2"'),
    "06-exam/lesson.py, cell at line 42: questoin": changed(
        "lesson.py", 'question="06-w', 'questoin="06-w'
    ),
    "cell at line 42: After # %%": changed("lesson.py", '"06-why"', "06-why"),
    "cell at line 31: a cell with a solution": changed("lesson.py", ' exercise="06-twice"', ""),
    "cell at line 31: 06-twice: the solution or": changed("lesson.py", "== 2]", "== 2"),
    "cell at line 48: '06-why' must be a name": changed("lesson.py", "06-how", "06-why"),
    "lesson.py is not UTF-8": {"lesson.py": LESSON.encode("gbk")},
    "zh_CN.po is not UTF-8": {"zh_CN.po": FILES["zh_CN.po"].encode("gbk")},
    "lab.toml: solution is not understood": {"lab.toml": "solution = true"},
    "lab.toml: Invalid value": {"lab.toml": "solutions = all"},
    "has another file of that name": {"files/06-exam.ipynb": "{}"},
    "06-exam and 06-other have the same number": {"../06-other/lesson.py": ""},
    "51-exam.py is no lab": {"../51-exam.py": ""},
    "52_other is no lab": {"../52_other/lesson.py": ""},
    "06-exam: a solution fails its own check": changed("lesson.py", "== 2]", "== 3]"),
    "07-typo is no lab": {"../07-typo/lessons.py": ""},
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_faulty_course_is_refused_with_its_cause_before_any_file(cli, tmp_path, message):
    status, _, said = cli("init", "out", "--course", write_course(tmp_path / "c", REFUSED[message]))
    assert status == 1 and message in said, said
    assert not (tmp_path / "out").exists()


def test_a_folder_with_no_lab_is_refused(cli):
    assert "absent holds no lab" in cli("init", "out", "--course", "absent")[2]


def test_files_saved_on_windows_give_the_same_handout(cli, tmp_path):
    def as_notepad(text):
        is_data = text in (FILES["texts.txt"], "for students")
        return text.encode() if is_data else text.replace("\n", "\r\n").encode("utf-8-sig")

    handouts = []
    for name, encode in {"clean": str.encode, "windows": as_notepad}.items():
        course = write_course(tmp_path / name / "course", encode=encode)
        assert cli("init", f"{name}/out", "--course", course, "--locale", "zh_CN")[::2] == (0, "")
        handouts.append(contents(tmp_path / name / "out"))
        del handouts[-1]["mrlab-checks/edition.json"]  # it has the time
    assert handouts[0] == handouts[1]


def test_a_lesson_with_no_import_gets_a_cell_that_asks_for_the_handout(cli, tmp_path):
    write_course(tmp_path / "course", changed("lesson.py", "import mrlab", "import os"))
    cli("init", "out", "--course", "course")
    assert ran("out/06-exam.ipynb")[0][0].startswith("import mrlab\n\nmrlab.exercises.use_checks")


def test_a_job_cell_takes_java_only_from_the_files_that_students_get(tmp_path):
    files = {"lesson.py": '# %% job="Key.java"\n', "Key.java": "class Key {}"}
    (lab,) = course_labs(write_course(tmp_path, files))
    with pytest.raises(InputError, match="cell at line 1: .*name one of inverted_index"):
        student_edition(lab)
    write_course(tmp_path, files | {"files/Key.java": "class Key {}\r\n"})
    assert student_edition(lab).cells[0].source == "%%java\nclass Key {}"


def test_a_notebook_that_jupytext_saved_is_read_back(tmp_path):
    new = nbformat.v4
    cells = [
        new.new_markdown_cell("# Title\n\n- a\n  b", metadata={"question": "06-a"}),
        new.new_code_cell(
            "%%job\nclass A:\n    pass", metadata={"tags": ["x y"], "editable": False}
        ),
        new.new_code_cell("%time f()\n!ls -l\nnames = !ls\nif a:\n    %cd b\n# 50% of it"),
        new.new_code_cell("%%bash -e\nls\n\necho a"),
        new.new_code_cell("def f():\n    pass", metadata={"title": "A title", "alt": 'a="b" [md]'}),
        new.new_raw_cell("raw"),
    ]
    kernel = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python"}}
    lesson = tmp_path / "lesson.py"
    jupytext.write(new.new_notebook(cells=cells, metadata=kernel), lesson, fmt="py:percent")
    read = read_cells(lesson)
    assert [(c.cell_type, c.source) for c in read] == [(c.cell_type, c.source) for c in cells]
    assert [read[n].metadata for n in (0, 1)] == [cells[n].metadata for n in (0, 1)]
    assert read[4].metadata == {"alt": 'a="b" [md]'}
