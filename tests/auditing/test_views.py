"""An exercise's view says what counts of an answer, in the audit as in the check."""

import pytest

import mrlab
from mrlab.auditing import audit_job
from mrlab.planning.request import Request

PRICES = mrlab.lines(["a 0.1", "b 2.5", "a 0.2", "a 0.3", "c 7", "b 1"])
JOB = """
from mrjob.job import MRJob
class Job(MRJob):
    def mapper(self, _, line): yield line[0], float(line[2:])
    def reducer_init(self): self.seen = []
    def reducer(self, key, values): %s
"""
LISTED = "values = list(values); yield key, [sum(values), values]"
FIRST = "yield key, [next(values), []]"
RANKED = """self.seen.append((max(values), key))
    def reducer_final(self): yield from sorted(self.seen)"""


def sorted_lists(pairs):
    return [(key, [total, sorted(values)]) for key, (total, values) in pairs]


@pytest.mark.parametrize(
    ("reducer", "view", "found"),
    [
        (LISTED, None, ["value-order"]),
        (LISTED, sorted_lists, []),
        (LISTED, lambda pairs: dict(sorted_lists(pairs)), []),
        (LISTED, lambda pairs: iter(sorted_lists(pairs)), []),
        (LISTED, sorted, ["value-order"]),
        (FIRST, sorted_lists, ["value-order"]),
        (FIRST, dict, ["value-order"]),
        ("yield key, next(values)", sorted_lists, ["value-order"]),  # the view raises
        (RANKED, list, ["one-reducer"]),
        (RANKED, sorted, []),
    ],
)
def test_only_what_the_view_keeps_is_compared(reducer, view, found, tmp_path):
    (tmp_path / "job.py").write_text(JOB % reducer)
    report = audit_job(tmp_path / "job.py", PRICES, Request(), view=view)
    assert [finding.cause for finding in report.findings] == found
