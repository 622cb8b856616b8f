"""The audit of plain scripts, and of SORT_VALUES with a combiner."""

import pytest

import mrlab

TEXT = mrlab.lines(["b 4", "a 1", "c 7", "a 2", "b 10", "d 3", "a 9", "e 5"])
PAIRS = "import sys\nfor line in sys.stdin: print(*line.split(), sep='\\t')\n"
GROUPS = """\
import itertools, sys
rows = (line.split() for line in sys.stdin)
for key, group in itertools.groupby(rows, lambda row: row[0]):
    values = [float(row[1]) for row in group]
    print(key, {}, sep="\\t")
"""
SCRIPTS = {
    "right": (PAIRS, GROUPS.format("sum(values)"), True, None),
    "mean of means": (PAIRS, GROUPS.format("sum(values) / len(values)"), True, "combiner"),
    "first value": (PAIRS, GROUPS.format("values[0]"), False, "value-order"),
    "header": ("import sys; sys.stdin.readline()\n" + PAIRS, GROUPS.format(1), False, "header"),
    "dice": (PAIRS, "import random\n" + GROUPS.format("random.random()"), False, "randomness"),
    "hash": (PAIRS, GROUPS.format("hash(key)"), False, "[hash]"),
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_scripts(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mapper, reducer, combines, said = SCRIPTS[name]
    (tmp_path / "m.py").write_text(mapper)
    (tmp_path / "r.py").write_text(reducer)
    job = mrlab.streaming("m.py", "r.py", combiner="r.py" if combines else None)
    report = mrlab.audit(job, TEXT)
    assert len(report.findings) == (said is not None), report
    assert not said or said in " ".join(str(report).split())
    assert "yield" not in str(report) and "SORT_VALUES" not in str(report)


@pytest.mark.parametrize(
    ("combined", "reduced", "said"),
    [
        ("[sum(values)]", "sum(values)", None),
        ("values", "list(values)", "undoes SORT_VALUES"),
        ("[len(list(values))]", "sum(values)", "A sum of sums"),
    ],
)
def test_sort_values_with_a_combiner(job, combined, reduced, said):
    path = job(f"""
        SORT_VALUES = True
        def mapper(self, _, line): yield line[0], int(line[2:])
        def combiner(self, key, values):
            for value in {combined}: yield key, value
        def reducer(self, key, values): yield key, {reduced}
    """)
    report = mrlab.audit(path, TEXT)
    assert len(report.findings) == (said is not None), report
    assert not said or said in " ".join(str(report).split())
