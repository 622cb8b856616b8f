"""Rounding hides no real change, and a float's error on a rounding edge is none."""

import pytest

import mrlab
from auditing.snippets import MEAN, PRICE, SUM, THEN, audited, case, found, text

RATES = mrlab.lines(["a 0.01", "a 0.02", "a 0.09", "a 0.03"])
EDGE = mrlab.lines(["a 0.1", "a 0.2", "a 0.3", "a 0.1"])  # the mean is 0.175
# Added one by one, since from Python 3.12 on sum() makes up for a float's error.
WRITES_MEAN = """
def reducer(self, key, values):
    total = count = 0
    for value in values: total, count = total + value, count + 1
    mean = total / count
    yield key, {}
"""
ROUNDINGS = [
    "round(mean, 2)",
    "round(mean, ndigits=DIGITS)",
    "round(mean * 60)",
    "round(*[mean, 2])",
    "f'{mean:.2f}'",
    "f'{mean:.{DIGITS}f} each'",
    "f'{mean * 0.6:.0%}'",
    "'%.2f' % mean",
    "'%s %.2f' % (key, mean)",
    "'%(mean).2f' % {'mean': mean}",
    "'{:.2f}'.format(mean)",
    "'{mean:.2g}'.format(mean=mean)",
    "format(mean, '.2f')",
    "money.cents(mean)",
]
TOP = "import money\nDIGITS = 2"
MONEY = '''"""A module beside the job."""
from __future__ import annotations
def cents(x): return f"{x:.2f}"
'''


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "money.py").write_text(MONEY)
    return tmp_path


@pytest.mark.parametrize("rounding", ROUNDINGS)
def test_a_mean_on_the_edge_is_clean(rounding, folder, monkeypatch):
    job = case(PRICE, WRITES_MEAN.format(rounding), top=TOP, inputs=EDGE)
    assert (report := audited(folder, job)), report
    monkeypatch.setattr("mrlab.auditing.reruns.rounding.steady", lambda value: value)
    assert found(audited(folder, job)) == ["value-order"], "this input is on no edge"


def test_the_edge_may_be_in_an_earlier_step(folder):
    job = case(
        PRICE,
        WRITES_MEAN.format("round(mean, 2)"),
        THEN % "mapper=self.scale",
        "def scale(self, key, mean): yield key, mean * 1000",
        inputs=EDGE,
    )
    assert (report := audited(folder, job)), report


@pytest.mark.parametrize(
    "bystander",
    [
        '"""About 0.1% of orders come back."""',
        'HELP = "printed with %.1f"',
        "def unused(self): return round(1.25, 1)",
        "def reducer_final(self): self.set_status(f'{0.5:.1f} done')",
        "def unused(self): return f\"{'\u3000'.strip():.1}\"",
    ],
)
def test_a_mean_of_means_is_found_whatever_else_is_rounded(bystander, folder):
    report = audited(folder, case(bystander, PRICE, MEAN, "combiner = reducer", inputs=RATES))
    assert found(report) == ["combiner"]
    assert "mean of means" in text(report)


WRONG = {
    "combiner|off by one in the last place": case(
        PRICE,
        MEAN.replace("reducer", "combiner"),
        WRITES_MEAN.format("round(mean, 1)"),
        inputs=mrlab.lines(["a 1.0", "a 1.0", "a 1.4"]),
    ),
    "combiner|a sum of rounded sums": case(
        PRICE,
        "def reducer(self, k, v): yield k, round(sum(v), 1)\ncombiner = reducer",
        inputs=mrlab.lines(["a 0.04", "a 0.04"]),
    ),
    "value-order|the first of two close prices": case(
        PRICE,
        "def reducer(self, k, v): yield k, f'{next(v):.2f}'",
        inputs=mrlab.lines(["a 0.01", "a 0.02"]),
    ),
    "state|rounded in each map task": case(
        SUM,
        "total = 0",
        "def mapper(self, _, line): self.total += float(line[2:])",
        "def mapper_final(self): yield None, round(self.total, 1)",
        inputs=mrlab.lines(["a 0.04", "a 0.04"]),
    ),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_real_change_in_the_last_place_is_found(name, folder):
    assert found(audited(folder, WRONG[name])) == [name.partition("|")[0]]


def test_a_file_that_only_the_first_attempt_lacks_is_no_rounding(folder):
    body = f"""def mapper(self, _, line):
    yield os.path.exists({str(folder / "mark")!r}), round(0.5)
    open({str(folder / "mark")!r}, "w").close()"""
    assert "remains after" in text(audited(folder, case(body)))
