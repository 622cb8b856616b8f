"""Limits and safeguards that the simulator shares with Hadoop. tests/hadoop has the bytes."""

import pytest

import conformance
import mrlab
import stops
from mrlab.errors import JobError

pytestmark = [pytest.mark.hadoop, pytest.mark.usefixtures("cluster")]
ONE_TRY = {"mapreduce.job.maps": 1, "mapreduce.map.maxattempts": 1}


@pytest.mark.parametrize("reducers", [0, 1])
def test_hadoop_takes_as_many_groups_and_counters_as_the_simulator(job, reducers):
    groups, counters = (most for r, _, most in conformance.COUNTER_LIMITS if r == reducers)
    name = f"f'g{{int(n) % {groups}}}', n"
    there = conformance.make_counters(job, reducers, name, counters, engine="hadoop")
    own = [group for name, group in there.counters.items() if name.startswith("g")]
    assert (len(own), sum(map(len, own))) == (groups, counters)


@pytest.mark.parametrize(("reducers", "name", "most"), conformance.COUNTER_LIMITS)
def test_hadoop_takes_no_more_of_either(job, reducers, name, most):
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


def test_a_printed_line_is_refused(job):
    path = job("def mapper(self, _, line): print('1\\t2')")
    with pytest.raises(JobError, match="printed to standard output\nIt printed '1"):
        mrlab.run(path, mrlab.lines("a"), jobconf=ONE_TRY, engine="hadoop")


def test_a_printed_line_may_be_a_record_and_another_json_library_changes_no_bytes(job):
    """Side files come first on a task's path, so mrjob takes this one for the real ujson."""
    ujson = b"from json import loads\ndef dumps(value): return 'changed'"
    path = job("def mapper(self, _, x): print('1\\t2'); yield 'found', 'ujson' in sys.modules")
    options = {"files": {"ujson.py": ujson}, "jobconf": ONE_TRY | {"mrlab.allow.print": True}}
    there = mrlab.run(path, mrlab.lines("a"), engine="hadoop", **options)
    assert there.pairs == [(1, 2), ("found", True)]
