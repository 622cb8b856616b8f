"""What a release wrote for a user: saved results, and the files of %%job cells.

tests/hadoop/local opens the HDFS folder of each release.
"""

import pytest

import mrlab
from releases import python

pytestmark = pytest.mark.slow
CELL = """\
import IPython, sys
shell = IPython.InteractiveShell.instance(ipython_dir=".")
shell.run_cell("import mrlab").raise_error()
shell.run_cell(f'''%%job
from mrjob.job import MRJob
class Mine(MRJob):
    def mapper(self, _, line): yield {sys.argv[1]!r}, line''').raise_error()
"""


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize(
    ("recipe", "corpus"),
    [("wordcount", "korean"), ("topn", "tiny"), ("index", "songs"), ("tfidf", "posts")],
)
def test_a_saved_result_has_todays_bytes_and_is_an_input(release, recipe, corpus, job, tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    table = release.mrlab("run", recipe, mrlab.corpus(corpus), "--output", old)
    assert python("-m", "mrlab", "run", recipe, mrlab.corpus(corpus), "--output", new) == table
    assert files(old) == files(new)
    read = mrlab.run(job("def mapper(self, _, line): yield line, 1"), old).pairs
    lines = [line for data in files(old).values() for line in data.decode().splitlines()]
    assert lines and sorted(line for line, _ in read) == sorted(lines)


def test_saved_counts_are_ranked(release, tmp_path):
    release.mrlab("run", "wordcount", mrlab.corpus("tiny"), "--output", tmp_path / "counts")
    best = mrlab.run("topn-counts", tmp_path / "counts", args=["--top", 2])
    assert best.pairs == [("the", 5), ("cat", 4)]


def test_the_file_of_a_cell_runs_and_its_cell_may_replace_it(release, tmp_path):
    release.python("-c", CELL, "old", cwd=tmp_path)
    assert mrlab.run(tmp_path / "mr_mine.py", mrlab.lines("a")).pairs == [("old", "a")]
    python("-c", CELL, "new", cwd=tmp_path)
    assert mrlab.run(tmp_path / "mr_mine.py", mrlab.lines("a")).pairs == [("new", "a")]
