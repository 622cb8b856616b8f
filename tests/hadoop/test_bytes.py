"""The simulator's bytes are Hadoop's."""

import gzip

import pytest

import mrlab
from combined_cases import ALONE, COMBINED
from conformance import CASES, check
from hadoop_helpers import assert_same
from mrlab.errors import InputError
from mrlab.result import FRAMEWORK
from mrlab.simulator import limits

pytestmark = [pytest.mark.hadoop, pytest.mark.usefixtures("cluster")]


@pytest.mark.parametrize("name", ALONE)
def test_conformance(name, job):
    there = CASES[name].run(job, engine="hadoop")
    check(CASES[name], there)
    assert_same(CASES[name].run(job), there)


@pytest.mark.parametrize("names", COMBINED, ids=" + ".join)
def test_conformance_of_several_cases_in_one_job(names, job):
    here, there = (COMBINED[names].run(job, engine=engine) for engine in ("sim", "hadoop"))
    assert_same(here, there)
    assert here.pairs and here.counters.get("job") == there.counters.get("job")


def chapters():
    return mrlab.corpus("sanguo-chapters").read_text("utf-8").splitlines()


def plays():
    return [mrlab.corpus("shakespeare") / name for name in ("hamlet.txt", "macbeth.txt")]


# Labs 06 and 09 compare the other two recipes on both engines.
REAL_TEXTS = {
    "wordcount": lambda: (plays(), ["--stopwords", mrlab.corpus("stopwords-en")]),
    "topn": lambda: (mrlab.lines(chapters()[:10]), ["--language", "zh", "--min-length", 2]),
    "index": lambda: (mrlab.lines(" ".join(line.split(" ")[:2]) for line in chapters()), []),
}


@pytest.mark.parametrize("recipe", REAL_TEXTS)
def test_a_recipe_on_real_text(recipe):
    inputs, args = REAL_TEXTS[recipe]()
    there = mrlab.run(recipe, inputs, args=args, engine="hadoop")
    assert len(there.pairs) >= 10
    assert_same(mrlab.run(recipe, inputs, args=args), there)


def test_a_gz_file_is_one_split_among_those_of_plain_files(job, tmp_path):
    """b has less text than a, but more bytes on HDFS, and so it gets the earlier task."""
    (tmp_path / "a.txt").write_text("a\n" * 100)
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress(b"b\n" * 95))
    (tmp_path / "c.txt.gz").write_bytes(gzip.compress(b"c\n" * 400))
    (tmp_path / "d.txt").write_text("d\n" * 250)
    whereabouts = job("""
        def mapper(self, _, line):
            names = ["file", "start", "length"]
            yield line, [jobconf_from_env("mapreduce.map.input." + name) for name in names]
        """)
    inputs, jobconf = sorted(tmp_path.glob("?.txt*")), {"mapreduce.job.maps": 6}
    there = mrlab.run(whereabouts, inputs, engine="hadoop", jobconf=jobconf)
    assert [part[1:2] for part in there.parts.values()] == [b"c", b"d", b"b", b"d", b"a"]
    assert dict(there.pairs)["c"][0] == inputs[2].as_uri()
    assert_same(mrlab.run(whereabouts, inputs, jobconf=jobconf), there)


SPILLING = """
def mapper(self, _, line):
    for number in range({records}): yield "k" * 100 + str(number % 10), {value}
def combiner(self, key, values): yield key, max(values)
def reducer(self, key, values): yield key, max(values)
"""


def test_hadoop_takes_more_than_the_simulator_and_spills_change_only_the_combiners_counters(
    job, tmp_path, monkeypatch
):
    def run(records=20_000, value=1, **options):
        path = job(SPILLING.format(records=records, value=value))
        return mrlab.run(path, tmp_path / "big.txt", **options)

    (tmp_path / "big.txt").write_text("word " * 1000 + "\n")
    with monkeypatch.context() as patch:
        for limit in ("LONGEST_LINE", "LARGEST_INPUT"):
            patch.setattr(limits, limit, 1000)
            with pytest.raises(InputError, match=r"simulator's limit.*engine=.hadoop"):
                run()
        there = run(engine="hadoop", jobconf={"mapreduce.task.io.sort.mb": 1})
    here = run()
    combined = [each.counters[FRAMEWORK]["Combine output records"] for each in (here, there)]
    assert combined[0] == 10 and combined[1] >= 30  # ten keys at each spill
    assert_same(here, there)
    assert "Step 1 spilled more than once" in repr(mrlab.compare(there, here))
    for other, where in [(run(value=2), "line 1"), (run(records=20_001), "Map output records")]:
        comparison = mrlab.compare(other, there)
        assert not comparison and where in repr(comparison)
