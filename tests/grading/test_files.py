"""Which files students get, and which of the teacher's files `mrlab teach` may replace."""

import shutil
from pathlib import Path

import pytest

from mrlab import MrlabError
from mrlab.exercises.catalogue import find_lab
from mrlab.grading import layout
from mrlab.grading.files import LIST, listed_files
from mrlab.host.folders import write_files
from mrlab.planning.cellfiles import HEADER

EXAMPLE = Path(__file__).parents[1] / "example_lab"
FILES = dict.fromkeys(["a b.txt", "数据/c.csv", "solution.py"], b"text")
FILES |= dict.fromkeys(["mr_job.py", "数据/mr_job.py"], HEADER.encode())


def test_a_list_names_files_and_folders(tmp_path):
    write_files(tmp_path, FILES)
    assert listed_files(tmp_path) == []
    (tmp_path / LIST).write_bytes("a b.txt \r\n\r\n数据/\r\n".encode("utf-8-sig"))
    assert listed_files(tmp_path) == [Path("a b.txt"), Path("数据/c.csv")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"absent.txt", "not in its folder"),
        (b"..", "not in its folder"),
        (b"mr_job.py", "may hold a solution"),
        ("数据".encode("gbk"), "as UTF-8"),
    ],
)
def test_a_faulty_list_is_refused(tmp_path, line, message):
    write_files(tmp_path, FILES | {LIST: line})
    with pytest.raises(MrlabError, match=message):
        listed_files(tmp_path)


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), "utf-8")
    return file.read_bytes()


@pytest.mark.slow
def test_an_assignment_is_made_again_from_the_teachers_edits(tmp_path, monkeypatch):
    monkeypatch.setattr(layout, "public_labs", lambda: [find_lab("01-")])
    layout.lay_out(tmp_path)
    cases = tmp_path / "labs" / "lab01.py"
    edited = edit(cases, "hints=", "points=7, hints=")
    shutil.rmtree(tmp_path / "source" / "assignment-01")
    assert layout.lay_out(tmp_path) == (1, 0)
    notebook = (tmp_path / "source/assignment-01/assignment-01.ipynb").read_text("utf-8")
    assert cases.read_bytes() == edited
    assert "# 7 points." in notebook and "check_cases" not in notebook


def test_a_revised_private_lab_replaces_only_a_copy_that_is_as_it_was_written(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(layout, "public_labs", list)
    monkeypatch.setattr(layout, "_try_solutions", lambda _: None)
    course, private = tmp_path / "course", shutil.copytree(EXAMPLE, tmp_path / "private")
    copy = course / "labs" / "lab42.py"

    def again():
        shutil.rmtree(course / "source", ignore_errors=True)
        layout.lay_out(course, private)
        return copy.read_bytes()

    again()
    assert edit(private / "lab42.py", "points=1", "points=3") == again()
    edited = edit(copy, "points=3", "points=4")
    assert again() == edited
    edit(private / "lab42.py", "points=3", "points=5")
    with pytest.raises(MrlabError, match="marking reads only the second"):
        again()
    assert copy.read_bytes() == edited
