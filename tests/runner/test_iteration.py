import networkx as nx
import numpy as np
import pytest

import mrlab
from iterative_jobs import (
    K_MEANS,
    LINKS,
    PAGERANK,
    POINTS,
    SEARCH,
    k_means,
    page_rank,
    search,
    unchanged,
)
from mrlab.errors import InputError, JobError
from mrlab.result import finished
from mrlab.runner.rounds import own_counters

HALVE = """
INPUT_PROTOCOL = JSONProtocol
def steps(self):
    return [MRStep(mapper=self.halve), MRStep(reducer=self.keep)]
def halve(self, key, number):
    if number > 1:
        self.increment_counter("n", "halved")
    yield key, max(1, number // 2)
def keep(self, key, numbers):
    yield key, max(numbers)
"""


def test_a_search_stops_when_its_counter_does(job, capsys):
    result = search(job(SEARCH))
    distances = {name: node["distance"] for name, node in result.pairs}
    assert distances == nx.shortest_path_length(nx.DiGraph(LINKS), "A")
    assert [each.counters.get("search") for each in result.rounds] == [
        *({"reached": n} for n in (2, 1, 1)),
        None,
    ]
    assert result.converged and "converged in 4 rounds" in repr(result)
    assert capsys.readouterr().err == ""
    assert search(job(SEARCH), rounds=4).converged  # on the last round that is allowed


def test_page_rank_passes_the_dangling_rank_on(job):
    result = page_rank(job(PAGERANK), until=("rank", "change"), rounds=50)
    matrix = nx.google_matrix(nx.DiGraph(LINKS), nodelist=list(LINKS))
    expected = np.linalg.matrix_power(matrix, 200)[0]
    assert [node["rank"] for _, node in result.pairs] == pytest.approx(expected, abs=1e-5)
    assert result.converged


def test_k_means_keeps_its_input_and_replaces_its_side_file(job):
    result = k_means(job(K_MEANS), until=unchanged)
    assert result.rounds[0].pairs == [(0, [0, 0.5]), (1, [6.6, 6.4])]
    assert result.pairs == [(0, [1.25, 1.25]), (1, pytest.approx([28 / 3, 28 / 3]))]
    assert result.converged and len(result.rounds) == 4


def test_a_round_may_have_several_steps_and_any_may_count(job):
    result = mrlab.iterate(job(HALVE), mrlab.lines('"a"\t8'), until=("n", "halved"))
    assert [each.pairs for each in result.rounds] == [[("a", n)] for n in (4, 2, 1, 1)]
    assert len(result.steps) == 8


def test_inner_folders_are_read_if_the_settings_say_so(job, tmp_path):
    (tmp_path / "in/inner").mkdir(parents=True)
    (tmp_path / "in/inner/a").write_text('"a"\t8')
    jobconf = {"mapreduce.input.fileinputformat.input.dir.recursive": True}
    result = mrlab.iterate(job(HALVE), tmp_path / "in", rounds=2, jobconf=jobconf)
    assert result.pairs == [("a", 2)]


def test_the_limit_is_reported(job, capsys):
    result = search(job(SEARCH), rounds=2)
    ending = "stopped at the limit of 2 rounds, and has not converged"
    assert not result.converged
    assert ending in capsys.readouterr().err
    assert ending in repr(result) and ending in result._repr_html_()


def test_with_no_test_every_round_is_run(job, capsys):
    result = search(job(SEARCH), until=None, rounds=6)
    assert (len(result.rounds), result.converged, capsys.readouterr().err) == (6, False, "")
    assert "ran 6 rounds" in repr(result)


def test_the_default_limit_gives_no_unfinished_result(job):
    chain = {f"n{n}": [f"n{n + 1}"] for n in range(21)} | {"n21": []}
    with pytest.raises(InputError, match="not converged in 20 rounds.*give rounds=20"):
        search(job(SEARCH), chain, "n0")
    meant = search(job(SEARCH), chain, "n0", rounds=20)
    assert (len(meant.rounds), meant.converged) == (20, False)


def test_a_misspelt_counter_stops_the_iteration(job):
    with pytest.raises(InputError, match=r"The job reported \[\('search', 'reached'\)\]"):
        search(job(SEARCH), until=("search", "reach"))


def test_a_job_may_say_that_its_first_round_had_nothing_to_count(job):
    with pytest.raises(InputError, match=r"increment_counter\('search', 'reached', 0\)"):
        search(job(SEARCH), source="E")
    zero = "def mapper_init(self): self.increment_counter('search', 'reached', 0)"
    result = search(job(f"{SEARCH}\n{zero}"), source="E")
    assert (len(result.rounds), result.converged) == (1, True)


def test_compare_sees_every_round(job):
    three, again = (search(job(SEARCH), until=None, rounds=3) for _ in range(2))
    assert mrlab.compare(three, again)
    assert "step 1" in repr(mrlab.compare(three, search(job(SEARCH), source="B", rounds=3)))


def test_rounds_keep_only_bytes_and_share_what_stays(job, tmp_path):
    (tmp_path / "points").write_text("\n".join(POINTS))
    (tmp_path / "table").write_text("a table")
    result = k_means(
        job(K_MEANS), tmp_path / "points", files={"table": tmp_path / "table"}, until=unchanged
    )
    steps = finished(result).steps
    assert not any("pairs" in vars(step) for step in steps)
    assert len({id(step.inputs[0].data) for step in steps}) == 1
    assert len({id(step.step.program.side_files["table"]) for step in steps}) == 1


def test_a_counter_needs_no_readable_output(job):
    body = """
    def mapper(self, _, line):
        if len(line.strip()) < 3:
            self.increment_counter("line", "short")
        yield None, line.strip() + "x"
    class OUTPUT_PROTOCOL(RawValueProtocol):
        def read(self, line):
            raise ValueError
    """
    result = mrlab.iterate(job(body), mrlab.lines("x"), until=("line", "short"))
    assert b"".join(result.parts.values()) == b"xxxx\t\n"


def test_a_failure_names_its_round(job):
    with pytest.raises(JobError, match=r"(?s)^Round 2 failed.*ValueError"):
        mrlab.iterate(job("def mapper(self, _, line):\n    yield 0, int(line)"), mrlab.lines("1"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"until": "reached"}, "until is a counter, such as"),
        ({"until": lambda result: True}, "results of two rounds"),
        ({"until": lambda before, after: 0.5}, "True to stop or False to go on, not 0.5"),
        ({"until": lambda before, after: None}, "not None"),
        ({"rounds": 0}, "from 1 up"),
        ({"rounds": 2.5}, "from 1 up"),
        ({"side_file": "centres.txt"}, "one of the names in files"),
        ({"engine": "spark"}, "The engine is"),
    ],
)
def test_mistakes_are_explained(job, options, message):
    with pytest.raises(InputError, match=message):
        search(job(SEARCH), **options)


def test_a_test_may_use_numpy(job):
    assert search(job(SEARCH), until=lambda before, after: np.float64(0) < 1).converged


@pytest.mark.hadoop
def test_two_rounds_on_hadoop(job, cluster):
    """The second round reads the first one's output, and takes an option from its counter."""
    options = {"until": ("rank", "change"), "rounds": 2}
    here, there = (page_rank(job(PAGERANK), engine=name, **options) for name in ("sim", "hadoop"))
    assert mrlab.compare(here, there)
    assert len(set(there.job_ids)) == 2 and not there.converged
    assert [each.counters["rank"] for each in there.rounds] == [
        each.counters["rank"] for each in here.rounds
    ]
    assert own_counters(finished(there)) == [("rank", "change"), ("rank", "dangling")]
    assert there.trace.to_frame("output").equals(here.trace.to_frame("output"))
