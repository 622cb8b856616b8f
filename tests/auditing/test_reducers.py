"""Mistakes that several reducers bring to light, and that one reducer would not mend."""

import pytest

import mrlab
from auditing.snippets import KEEP, WORDS, audited, case, found, text

TOWNS = mrlab.lines(["oslo 1", "rome 5", "oslo 2", "lima 7", "oslo 6", "rome 3"])
PAIRS = "import sys\nfor line in sys.stdin: print(*line.split(), sep=%r)\n"
TOTALS = """\
import sys
last, total = None, 0
for line in sys.stdin:
    word, count = line.split(%r)
    if last is not None and word != last:
        print(last, total, sep="\\t")
        total = 0
    last = word
    total += int(count)
"""
FLUSH = 'if last is not None: print(last, total, sep="\\t")\n'
HOLDS_BACK = """
last = None
def reducer(self, word, ones):
    if self.last: yield self.last
    self.last = word, sum(ones)
"""


@pytest.fixture
def scripts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(mapper, reducer):
        (tmp_path / "map.py").write_text(mapper)
        (tmp_path / "reduce.py").write_text(reducer)
        return mrlab.streaming("map.py", "reduce.py")

    return write


@pytest.mark.parametrize("sign", [",", " "])
def test_a_mapper_that_writes_no_tab(sign, scripts):
    report = mrlab.audit(scripts(PAIRS % sign, TOTALS % sign + FLUSH), TOWNS)
    assert found(report) == ["separator"], report
    assert f"writes {sign!r} after the key, and no tab" in text(report)


def test_a_script_that_loses_its_last_key(scripts):
    report = mrlab.audit(scripts(PAIRS % "\t", TOTALS % "\t"), TOWNS)
    assert found(report) == ["last-key"], report
    assert "After the loop" in text(report)


def test_a_combining_script_that_loses_its_last_key(scripts, tmp_path):
    scripts(PAIRS % "\t", TOTALS % "\t" + FLUSH)
    (tmp_path / "combine.py").write_text(TOTALS % "\t")
    job = mrlab.streaming("map.py", "reduce.py", combiner="combine.py")
    report = mrlab.audit(job, mrlab.lines(["oslo 1", "rome 5"]))
    assert found(report) == ["last-key"], report
    assert "The combiner of" in text(report)


@pytest.mark.parametrize("reducers", [{}, {"mapreduce.job.reduces": 1}])
def test_a_job_that_loses_its_last_key(reducers, tmp_path):
    assert found(audited(tmp_path, case(WORDS, HOLDS_BACK), jobconf=reducers)) == ["last-key"]


def test_a_script_that_fails_with_no_input(scripts):
    job = scripts(PAIRS % "\t", TOTALS % "\t" + "if word == last: print(last, total, sep='\\t')")
    report = mrlab.audit(job, mrlab.lines(f"tree{number} 1" for number in range(20)))
    assert found(report) == ["no-input"], report
    assert "reduce.py, line 10: if word == last" in text(report)
    assert "NameError" in text(report)


def test_a_job_that_fails_with_no_input_needs_one_reducer(tmp_path):
    job = case(WORDS, KEEP, "def reducer_final(self): max(self.seen); yield from self.seen")
    assert found(audited(tmp_path, job)) == ["no-input"]
    assert audited(tmp_path, job, jobconf={"mapreduce.job.reduces": 1})


def test_a_script_that_names_a_full_path_gets_a_note(scripts, tmp_path):
    (stop := tmp_path / "stop.txt").write_text("the")
    mapper = f"open({str(stop)!r}).close()\n" + PAIRS % "\t"
    scripts(mapper, "")
    report = mrlab.audit(mrlab.streaming("map.py"), mrlab.lines(["a 1"]))
    assert "stop.txt, a file of this machine" in text(report)
    assert "print()" not in text(report)


ONE = "JOBCONF = {'mapreduce.job.reduces': 1}"
RIGHT = {
    "written at the end": case(
        WORDS, HOLDS_BACK, "def reducer_final(self):\n  if self.last: yield self.last"
    ),
    "the last key is filtered out": case(
        WORDS, "def reducer(self, word, ones):\n  if word < 'd': yield word, sum(ones)"
    ),
    "neighbours are compared": case(
        WORDS,
        ONE,
        "last = None",
        "def reducer(self, word, _):\n  if self.last: yield self.last, word\n  self.last = word",
    ),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_reducer_need_not_write_its_last_key_at_once(name, tmp_path):
    report = audited(tmp_path, RIGHT[name])
    assert report, report
