"""The same answers earn the same marks in both editions."""

import nbformat
import pytest

from courses import answered, at, call, copy_of, export
from mrlab.exercises.catalogue import course_labs
from mrlab.exercises.lookup import find_lab
from mrlab.grading.edition import LAID_OUT, graded_edition
from mrlab.language import choose_locale

ASSIGNMENT, FILE = "assignment-11", "assignment-11.ipynb"


def demands(lab):
    exercises = [lab.exercise(name) for name in lab.exercises]
    cases = [case for each in exercises for case in [*each.cases, *each.hidden]]
    cells = graded_edition(lab).cells
    tests = [cell for cell in cells if cell.metadata.nbgrader.grade_id.startswith("test-")]
    return (
        [vars(case) | {"about": "", "tip": "", "rule": bool(case.rule)} for case in cases],
        [cell.metadata.nbgrader for cell in cells],
        [(LAID_OUT.match(test.source)[1], test.source.splitlines()[1:]) for test in tests],
    )


@pytest.mark.parametrize("lab", course_labs()[1:], ids=lambda lab: lab.name)
def test_both_editions_have_the_same_cases_cells_and_points(lab):
    english = demands(lab)
    choose_locale("zh_CN")
    assert demands(lab) == english


def marked(course, locale, teachers):
    """One student with a right, a partly right and an untouched answer, and one with none."""
    lab, variables = find_lab("11-"), {"MRLAB_LOCALE": teachers}
    course.mkdir()
    one_lab = copy_of(lab, course.with_suffix(".course")).folder.parent
    call(course, "mrlab", "teach", ".", "--course", one_lab, "--locale", locale)
    config = course / "nbgrader_config.py"
    config.write_bytes(config.read_bytes().replace(b', locale="zh_CN"', b""))
    call(course, "nbgrader", "generate_assignment", ASSIGNMENT, **variables)
    released = nbformat.read(course / "release" / ASSIGNMENT / FILE, 4)
    answers = {name: lab.cell(name).solution for name in ("11-airline-names", "11-seats")}
    answers["11-seats"] = answers["11-seats"].replace('!= "NA"', '!= "?"')
    for student, notebook in {"some": answered(released, answers), "none": released}.items():
        (course / "submitted" / student / ASSIGNMENT).mkdir(parents=True)
        nbformat.write(notebook, course / "submitted" / student / ASSIGNMENT / FILE)
    call(course, "nbgrader", "autograde", ASSIGNMENT, **variables)
    graded = nbformat.read(course / "autograded" / "some" / ASSIGNMENT / FILE, 4)
    marks = [(row["student_id"], row["score"], row["status"]) for row in export(course)]
    return released, graded.cells[at(graded, "test-11-seats")].outputs[-1].evalue, marks


@pytest.mark.slow
def test_nbgrader_marks_both_alike_and_in_the_assignments_language(tmp_path):
    _, feedback, english = marked(tmp_path / "english", "en", teachers="zh_CN")
    assert "fails on missing tail numbers" in feedback
    released, feedback, chinese = marked(tmp_path / "中文", "zh_CN", teachers="en")
    assert "未通过测试用例" in feedback and "missing" not in feedback
    assert released.cells[0].source.startswith("# 课程作业 11")
    assert 'set_locale("zh_CN")' in released.cells[1].source
    assert "回答" in released.cells[at(released, "11-unused-airports")].source
    assert chinese == english == [("none", "0.0", "graded"), ("some", "1.0", "graded")]
