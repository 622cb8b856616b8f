"""A large input is sampled so that its keys repeat, and a report lists only what was tried."""

import random

import pytest

import mrlab
from auditing.snippets import MEAN, PRICE, SUM, THEN, WORDS, audited, case, found, text
from mrlab.auditing import sampling
from mrlab.auditing.reruns import Rerunner

COMBINE = "combiner = reducer"


def prices(keys, copies=3, shuffled=True):
    dice = random.Random(1)
    lines = [f"k{key} {dice.randrange(100)}" for _ in range(copies) for key in range(keys)]
    if shuffled:
        dice.shuffle(lines)
    return mrlab.lines(lines)


@pytest.fixture
def sizes(monkeypatch):
    """The number of lines in each rerun."""
    sizes, run = [], Rerunner.run

    def counted(self, inputs, choices):
        sizes.append(sampling.line_count(inputs))
        return run(self, inputs, choices)

    monkeypatch.setattr(Rerunner, "run", counted)
    return sizes


@pytest.mark.parametrize(("keys", "shuffled"), [(50_000, True), (2000, False)])
def test_a_mean_of_means_is_found_when_each_key_has_three_lines(keys, shuffled, tmp_path, sizes):
    report = audited(tmp_path, case(PRICE, MEAN, COMBINE, inputs=prices(keys, 3, shuffled)))
    assert found(report) == ["combiner"], report
    assert "mean of means" in text(report)
    assert max(sizes) < 100_000


def test_keys_must_repeat_in_a_later_step_too(tmp_path):
    job = case(
        "def mapper(self, _, line): yield line[0], line",
        "def reducer(self, _, lines): yield from ((k, int(v)) for k, v in map(str.split, lines))",
        MEAN.replace("reducer", "mean"),
        THEN % "combiner=self.mean, reducer=self.mean",
        inputs=prices(5000),
    )
    assert found(audited(tmp_path, job)) == ["combiner"]


def test_the_search_for_repeats_has_an_end(tmp_path, sizes, monkeypatch):
    monkeypatch.setattr(sampling, "SCALES", (1, 3))
    report = audited(tmp_path, case(PRICE, MEAN, COMBINE, inputs=prices(20_000, copies=1)))
    assert report
    assert [size for size in sizes if size > 1000] == [3000]
    assert "no key had two values" in text(report)
    assert "1,000 of the input's 20,000 lines" in text(report)


def test_it_ends_sooner_when_a_line_gives_many_records(tmp_path, sizes, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_RECORDS", 1500)
    lines = mrlab.lines(f"a{number} b{number}" for number in range(20_000))
    assert audited(tmp_path, case(WORDS, SUM, inputs=lines))
    assert max(sizes) == 1000


def test_a_job_that_needs_all_of_a_huge_input_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("mrlab.auditing.SCALES", (1,))
    job = case(
        "def mapper(self, _, line): yield None, 1",
        "def reducer(self, _, ones): assert sum(ones) == 1500; yield 'all', 'there'",
        inputs=mrlab.lines(["a"] * 1500),
    )
    with pytest.raises(mrlab.MrlabError, match="too large to audit"):
        audited(tmp_path, job)


@pytest.mark.parametrize(
    ("lines", "tried"),
    [
        (["a 1"], set()),
        (["a 1", "b 2", "c 3"], {"splits", "2 and 5"}),
        (["a 1", "a 1", "a 1"], {"splits", "combiner run"}),
        (["a 1", "a 2", "b 3", "c 4"], {"splits", "2 and 5", "combiner run", "other orders"}),
    ],
)
def test_a_schedule_with_nothing_to_act_on_is_not_listed(lines, tried, tmp_path):
    report = text(audited(tmp_path, case(PRICE, SUM, COMBINE, inputs=mrlab.lines(lines))))
    schedules = {"splits", "2 and 5", "combiner run", "other orders"}
    assert {each for each in schedules if each in report} == tried


@pytest.mark.parametrize(("lines", "noted"), [(["a 1", "a 2"], True), (["a 1"] * 3, False)])
def test_a_combiner_needs_three_values(lines, noted, tmp_path):
    report = audited(tmp_path, case(PRICE, MEAN, COMBINE, inputs=mrlab.lines(lines)))
    assert report
    assert ("no key had three values" in text(report)) == noted


def test_inner_folders_are_read_where_a_run_reads_them(tmp_path):
    (inner := tmp_path / "in" / "may").mkdir(parents=True)
    (inner / "prices.txt").write_text("a 1\na 2\na 6\n")
    recursive = {"mapreduce.input.fileinputformat.input.dir.recursive": "true"}
    report = audited(tmp_path, case(PRICE, MEAN, COMBINE, inputs=inner.parent), jobconf=recursive)
    assert found(report) == ["combiner"]
