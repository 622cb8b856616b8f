"""Limits and safeguards that the simulator shares with Hadoop. tests/hadoop has the bytes."""

import pytest

import conformance
import mrlab
import stops
from mrlab.errors import JobError

pytestmark = [pytest.mark.hadoop, pytest.mark.usefixtures("cluster")]
ONE_TRY = {"mapreduce.job.maps": 1, "mapreduce.map.maxattempts": 1}


@pytest.mark.parametrize(("reducers", "name", "most"), conformance.COUNTER_LIMITS)
def test_hadoops_limits_on_counters_are_the_simulators(job, reducers, name, most):
    assert conformance.make_counters(job, reducers, name, most, engine="hadoop").job_ids
    with pytest.raises(mrlab.MrlabError):
        conformance.make_counters(job, reducers, name, most + 1, engine="hadoop")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("def mapper(self, _, line): os._exit(0)", "can't exit early"),
        ("def reducer(self, key, lines): return key, 1", "yield key, value"),
    ],
)
def test_a_mistake_names_its_line_there_too(job, body, expected):
    with pytest.raises(mrlab.MrlabError, match=f"(?s)line 7.*{expected}"):
        mrlab.run(job(body), mrlab.lines("a"), engine="hadoop")


@pytest.mark.parametrize("name", stops.ON_BOTH_ENGINES)
def test_a_run_that_would_be_wrong_stops_there_too(job, name):
    body, expected = stops.ON_BOTH_ENGINES[name]
    with pytest.raises(JobError, match=expected):
        mrlab.run(job(body), mrlab.lines("cat sat"), jobconf=ONE_TRY, engine="hadoop")


def test_a_printed_line_is_a_record_only_on_request(job):
    path, text = job("def mapper(self, _, line): print('1\\t2')"), mrlab.lines("a")
    with pytest.raises(JobError, match="printed to standard output\nIt printed '1"):
        mrlab.run(path, text, jobconf=ONE_TRY, engine="hadoop")
    allowed = ONE_TRY | {"mrlab.allow.print": True}
    assert mrlab.run(path, text, jobconf=allowed, engine="hadoop").pairs == [(1, 2)]


def test_another_json_library_on_the_workers_changes_no_bytes(job):
    """Side files come first on a task's path, so mrjob takes this one for the real ujson."""
    ujson = b"from json import loads\ndef dumps(value): return 'changed'"
    path = job("def mapper(self, _, x): yield 'found', 'ujson' in sys.modules")
    there = mrlab.run(path, mrlab.lines("a"), files={"ujson.py": ujson}, engine="hadoop")
    assert there.pairs == [("found", True)]
