"""From a lab's source to its practice edition."""

import ast
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jupytext
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

import build_notebooks
import mrlab
from mrlab.course.editions import JOBS, student_edition
from mrlab.course.plain import plain_job
from mrlab.exercises.answers import AnswerCell
from mrlab.exercises.attempts import defined
from mrlab.exercises.catalogue import Lab, course_labs
from mrlab.host.folders import write_files
from stored_outputs import WIDGET, fault, run_lab

ROOT = Path(__file__).parents[2]
EXAMPLE = Lab(ROOT / "tests" / "example_lab" / "42-example")


@pytest.fixture
def source(tmp_path):
    def write(text):
        lab = Lab(tmp_path / "course" / "42-test")
        lab.folder.mkdir(parents=True, exist_ok=True)
        lab.source.write_text(text, encoding="utf-8")
        return lab

    return write


def test_a_plain_job_keeps_comments_fields_and_imports_that_run():
    typed = '''\
"""悟空."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

from mrjob.job import MRJob


@dataclass
class Entry:
    word: str


class Job(MRJob):
    LIMIT: int = 3
    later: Any

    def mapper(self, 词: str = "八戒", *more: Any, n: int = 1) -> Iterator[Any]:  # a -> b: c
        self.seen: dict[str, int] = {}  # why
        yield isinstance(os.environ, Mapping), 1


if __name__ == "__main__":
    Job.run()
'''
    plain = '''\
"""悟空."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from mrjob.job import MRJob


@dataclass
class Entry:
    word: str


class Job(MRJob):
    LIMIT = 3

    def mapper(self, 词="八戒", *more, n=1):  # a -> b: c
        self.seen = {}  # why
        yield isinstance(os.environ, Mapping), 1'''
    assert plain_job(typed) == plain


@pytest.mark.parametrize("path", sorted(JOBS.glob("[a-z]*.py")), ids=lambda path: path.stem)
def test_each_library_job_is_plain_and_loads(path):
    typed = path.read_text(encoding="utf-8")
    plain = plain_job(typed)
    assert not re.search(r"__future__|__main__|typing|Iterator|\) ->", plain)
    assert re.findall("# .*", plain) == re.findall("# .*", typed)
    if any(isinstance(node, ast.ClassDef) for node in ast.parse(plain).body):
        with defined(f"%%job\n{plain}", "") as job:
            assert f"{job.__name__}.run()" in typed


def test_a_copied_job_gives_the_librarys_bytes(source):
    (cell,) = student_edition(source('# %% job="topn_counts"\n')).cells
    counts = mrlab.lines("x\t3\na\t4\nx\t3\nb\t4")
    with defined(cell.source, "") as job:
        assert mrlab.compare(mrlab.run(job, counts), mrlab.run("topn-counts", counts))


def test_the_practice_edition_has_starters_and_checks_but_no_solution():
    text = "\n".join(cell.source for cell in student_edition(EXAMPLE).cells)
    assert "    def mapper(self, _, line):\n        ...  # your code here\n" in text
    assert "\n    ranked = sorted(counts, key=lambda word: -counts[word])\n    return" in text
    assert '\nmrlab.exercises.check("42-mean-length", MeanLength)\n' in text
    assert not re.search(r"SOLUTION|STARTER|word\[0\]|\(-counts|mean of means", text)


def test_an_edit_changes_only_its_own_cells_id(source):
    before = [cell.id for cell in student_edition(source("# %%\na\n\n# %%\na\n")).cells]
    after = [cell.id for cell in student_edition(source("# %%\nb\n# %%\na\n# %%\na\n")).cells]
    assert after[1:] == before and len(set(after)) == 3


@pytest.mark.parametrize("lab", [*course_labs(), EXAMPLE], ids=lambda lab: f"lab{lab.number}")
def test_solutions_are_read_as_jupytext_reads_them(lab):
    cells = jupytext.read(lab.source, fmt="py:percent").cells
    marked = {c.metadata.get("exercise") or c.metadata.get("question"): c.source for c in cells}
    marked.pop(None)
    assert marked == {name: cell.text for name, cell in lab.cells.items()}


def test_starter_lines_keep_their_indentation():
    text = "def f():\n    # BEGIN SOLUTION\n    a\n    # STARTER: if b:\n    # STARTER:     c\n"
    cell = AnswerCell("42-f", text + "    # END SOLUTION")
    assert (cell.starter, cell.solution) == ("def f():\n    if b:\n        c", "def f():\n    a")


TASK = "# %% [markdown]\n# Do it.\n\n"
BLOCK = "def f():\n    # BEGIN SOLUTION\n    return 1\n    # END SOLUTION\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('# %% job="absent"\n', "name one of .*wordcount"),
        ('# %% job="topn"\nx = 1\n', "an empty cell"),
        ("# %%\n# A comment\n# %%job\nx = 1\n", "only on the first line"),
        ("# %%\nplot();\n", "semicolon"),
        (f"# %%\n{BLOCK}", "a cell with a solution starts"),
        (f'# %% exercise="41-f"\n{BLOCK}', "such as 42-"),
        (f'# %% exercise="42-f"\n{BLOCK}\n' * 2, "a name of its own"),
        ('# %% exercise="42-f"\ndef f():\n    return 1\n', "# BEGIN SOLUTION and # END"),
        (f'# %% exercise="42-f"\n{BLOCK}    # BEGIN SOLUTION\n', "# BEGIN SOLUTION and # END"),
        (f'# %% exercise="42-f"\n{BLOCK}', "must be its task"),
        (f'{TASK}# %% exercise="42-f"\n# BEGIN SOLUTION\nx = 1\n# END SOLUTION\n', "must define"),
        ('# %% question="42-why"\n# Because.\n', r"a question is \[markdown\]"),
    ],
)
def test_a_faulty_source_is_refused(source, text, message):
    with pytest.raises(mrlab.MrlabError, match=message):
        student_edition(source(text))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (f"file://{Path.home() / 'a.txt'}", "a.txt"),
        (str(ROOT / "data/tiny.txt"), "tiny.txt"),
        ("/tmp/mrlab-run-x1/mr_job.py", "mr_job.py"),
        ("<generator object f at 0x7fb972f6fd80>", "0x7fb9"),
        ("Wall time: 3 ms", "Wall time"),
        (f"hdfs:///user{Path.home()}/input", None),
    ],
)
def test_outputs_that_would_not_repeat_are_refused(text, problem):
    for output in new_output("stream", text=text), new_output("display_data", {"text/html": text}):
        found = fault(new_code_cell(outputs=[output]))
        assert found is None if problem is None else problem in found


def test_a_mistake_shown_on_purpose_must_raise():
    assert "raised nothing" in fault(new_code_cell(metadata={"tags": ["raises-exception"]}))


@pytest.mark.slow
def test_the_example_builds_and_passes_nbval(tmp_path, monkeypatch):
    build_notebooks.main([str(EXAMPLE.folder), "--draft", str(tmp_path)])
    cells = nbformat.read(tmp_path / "42-example.ipynb", 4).cells
    assert [c.id for c in cells] == [c.id for c in student_edition(EXAMPLE).cells]
    assert json.dumps(cells).count("Not tried yet") == 2
    assert not list(tmp_path.glob("*.py"))
    monkeypatch.setenv("MRLAB_LABS", str(EXAMPLE.folder.parent))
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-q"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
def test_a_build_uses_this_python_and_stores_nothing_of_this_machine(source, tmp_path, monkeypatch):
    other = tmp_path / "kernels" / "python3"
    other.mkdir(parents=True)
    spec = {"argv": [shutil.which("false")], "display_name": "other", "language": "python"}
    (other / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    lab = source(
        "# %%\nimport json, os, sys, ipywidgets\n"
        f"print(sys.executable == {sys.executable!r}, flush=True)\n"
        "print(os.environ['MRLAB_PROGRESS'])\nipywidgets.IntSlider()\n\n"
        '# %% tags=["raises-exception"]\njson.loads("{")\n'
    )
    notebook = run_lab(lab)
    assert notebook.cells[0].outputs[0].text == "True\n0\n"
    stored = json.dumps(notebook)
    assert "JSONDecodeError" in stored
    assert not any(word in stored for word in (WIDGET, 'widgets":', "decoder.py", "iopub"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "message"),
    [("# %%hadoop\nprint(1)", "would be skipped"), ("1 / 0", "ZeroDivisionError")],
)
def test_a_failed_build_stores_nothing(source, code, message, tmp_path, monkeypatch):
    monkeypatch.setattr(build_notebooks, "edition_folder", lambda: tmp_path)
    monkeypatch.setenv("MRLAB_JAVA", str(tmp_path / "none"))
    monkeypatch.delenv("MRLAB_HADOOP", raising=False)
    with pytest.raises(SystemExit, match=message):
        build_notebooks.main([str(source(f"# %%\n{code}\n").folder)])
    assert not list(tmp_path.glob("*.ipynb"))


def test_an_unknown_lab_is_an_error():
    with pytest.raises(SystemExit, match="no lab 98"):
        build_notebooks.main(["98"])


def test_a_job_cell_may_name_a_java_file_of_its_lab(source):
    lab = source('# %% job="Words.java"\n')
    write_files(lab.folder, {"files/java/Words.java": b"class Words {}\n"})
    assert [cell.source for cell in student_edition(lab).cells] == ["%%java\nclass Words {}"]
    with pytest.raises(mrlab.MrlabError, match=r"name one of .*Words\.java"):
        student_edition(source('# %% job="Absent.java"\n'))


@pytest.mark.slow
def test_a_build_runs_beside_the_labs_files_and_copies_them(source, tmp_path):
    lab = source("# %%\nopen('data/a.txt').read()\n")
    write_files(lab.folder, {"files/data/a.txt": b"seven"})
    build_notebooks.main([str(lab.folder), "--draft", str(tmp_path / "draft")])
    assert "'seven'" in (tmp_path / "draft" / "42-test.ipynb").read_text(encoding="utf-8")
    assert (tmp_path / "draft" / "data" / "a.txt").read_bytes() == b"seven"
