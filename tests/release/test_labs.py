"""A student's copy of a released lab runs on today's code, and its answers stay right."""

import os
import re
import runpy

import nbformat
import pytest
from nbclient import NotebookClient

from mrlab.course.copies import edition_folder, labs
from mrlab.course.execution import text_of
from mrlab.exercises.catalogue import labs_in
from releases import RELEASES

LABS = {"48ab422": 11, "cec658c": 19}
# The Hadoop cells of the other labs only run and compare, as today's labs and these do.
WITH_COMMANDS = ["00", "02", "07", "16", "17", "18"]


def released(on_hadoop):
    cases = [
        (commit, number)
        for commit in RELEASES
        for number in map("{:02d}".format, range(LABS[commit]))
        if (number in WITH_COMMANDS) == on_hadoop
    ]
    return pytest.mark.parametrize(("release", "number"), cases, indirect=["release"])


@pytest.fixture
def copies(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labs")
    release.mrlab("init", folder)
    assert len(labs(folder)) == LABS[release.commit]
    return folder


def solved(path, lab):
    """The notebook, with the released solution typed into each starter."""
    notebook = nbformat.read(path, 4)
    solutions = {cell.starter: cell.solution for cell in lab.cells.values() if not cell.written}
    for cell in notebook.cells:
        cell.source = solutions.pop(cell.source, cell.source)
    assert not solutions
    return notebook


def errors(notebook):
    outputs = [(n, out) for n, cell in enumerate(notebook.cells) for out in cell.get("outputs", [])]
    return [(number, out.ename) for number, out in outputs if out.output_type == "error"]


def skip_if_it_is_todays(copy):
    """Today's labs are run too, and CI has no time to run the same cells twice."""
    old, new = (
        {cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"}
        for path in (copy, edition_folder() / copy.name)
    )
    if old <= new and not os.environ.get("MRLAB_TEST_ALL"):
        pytest.skip("today's lab has all its cells; MRLAB_TEST_ALL=1 runs it anyway")


def assert_works(release, copies, number, folder):
    """Messages may be reworded. The figures, the verdicts and which cells raise may not change."""
    (lab,) = [lab for lab in labs_in(release.root / "notebooks/source") if lab.number == number]
    skip_if_it_is_todays(copy := copies / f"{lab.name}.ipynb")
    notebook = solved(copy, lab)
    shown_on_purpose = errors(notebook)
    NotebookClient(notebook).execute(cwd=folder, cleanup_kc=True)
    assert errors(notebook) == shown_on_purpose
    text = "\n".join(text_of(out) for cell in notebook.cells for out in cell.get("outputs", []))
    answers = runpy.run_path(str(release.root / f"tests/key_results/lab{number}.py"))
    exercises = [name for name, cell in lab.cells.items() if not cell.written]
    wanted = [*answers["key_results"](), *(f"Correct: {name} " for name in exercises)]
    assert [each for each in wanted if each not in text] == []
    return notebook, text


@pytest.mark.slow
@released(on_hadoop=False)
def test_a_lab_without_java(release, copies, number, tmp_path, monkeypatch):
    monkeypatch.setenv("MRLAB_JAVA", str(tmp_path / "none"))
    monkeypatch.delenv("MRLAB_HADOOP", raising=False)
    notebook, _ = assert_works(release, copies, number, tmp_path)
    assert not any("mrlab.hadoop." in cell.source for cell in notebook.cells)


@pytest.mark.hadoop
@released(on_hadoop=True)
def test_a_lab_on_hadoop(release, copies, number, tmp_path, cluster):
    _, text = assert_works(release, copies, number, tmp_path)
    assert "Same: " in text and not re.search("Skipped|Different", text)
