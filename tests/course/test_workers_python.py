"""Many clusters have Python 3.9, so the code that a lab sends to the workers needs no later one."""

import pytest
import vermin

from mrlab.course.editions import read_lab
from mrlab.exercises.catalogue import course_labs

FOR_WORKERS = ("%%job", "%%mapper", "%%reducer", "%%writefile")


def needs_more_than_3_9(code):
    return max(filter(None, vermin.detect(code)), default=(3, 0)) > (3, 9)


@pytest.mark.parametrize("lab", course_labs(), ids=lambda lab: lab.name)
def test_the_jobs_and_their_solutions_run_on_python_3_9(lab):
    sources = [answer.solution if answer else cell.source for cell, answer in read_lab(lab)]
    jobs = [source.partition("\n")[2] for source in sources if source.startswith(FOR_WORKERS)]
    assert jobs and list(filter(needs_more_than_3_9, jobs)) == []


@pytest.mark.parametrize("code", ["from itertools import pairwise", "zip([], strict=True)"])
def test_code_for_a_later_python_is_found(code):
    assert needs_more_than_3_9(code)
