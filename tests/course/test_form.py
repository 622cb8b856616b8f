"""What every lab offers a student with one class of time, and with English as a second language."""

import re
from pathlib import Path

import pytest

from mrlab.course.editions import student_edition
from mrlab.exercises.catalogue import public_labs
from sections import sections

each_lab = pytest.mark.parametrize("lab", public_labs(), ids=lambda lab: lab.name)
QUESTION = r"\*\*\d\.\*\* .+?\n\n<details><summary>Answer</summary>\n\n.+?\n\n</details>"


def needs(lab):
    (line,) = re.findall(r"\*\*Before this lab:\*\* (.*)", lab.source.read_text(encoding="utf-8"))
    return re.findall(r"\b\d\d\b", line)


@each_lab
def test_each_section_has_a_time_and_the_core_path_fits_a_class(lab):
    cells = student_edition(lab.source).cells
    found = sections(cells)
    assert [section.title for section in found if not section.minutes] == ["Key terms"]
    core = sum(section.minutes for section in found if not section.optional)
    assert core <= 90 and f"**Time:** about {core} minutes" in cells[0].source


@each_lab
def test_a_lab_needs_only_earlier_labs(lab):
    assert all(number < lab.number for number in needs(lab))


@each_lab
def test_a_lab_ends_with_questions_whose_answers_unfold(lab):
    cells = student_edition(lab.source).cells
    assert sections(cells)[-1].title == "Check yourself"
    assert len(re.findall(QUESTION, cells[-1].source, re.S)) in (3, 4)


@pytest.mark.parametrize(("column", "weeks"), [(0, 6), (1, 14)])
def test_a_plan_teaches_each_lab_after_those_that_it_needs(column, weeks):
    text = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\d\d) .*? \| (.*?) \| ?(\d*) \| ?(\d*) \|$", text, re.M)
    wanted = {lab.number: needs(lab) for lab in public_labs()[1:]}
    assert {number: before.split(", ") for number, before, *_ in rows} == wanted
    plan = {number: int(week[column]) for number, _, *week in rows if week[column]}
    assert list(plan.values()) == list(range(1, weeks + 1))
    assert {before for number in plan for before in wanted[number]} <= {"00", *plan}
