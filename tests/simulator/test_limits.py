"""What is too big is refused, and what never ends is stopped. The limits are scaled down here."""

import gzip
import io
import os
import re
import subprocess
import sys
from functools import partial

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tqdm import tqdm

import conformance
import mrlab
from mrlab import inputs
from mrlab.errors import InputError, JobError
from mrlab.simulator import limits
from mrlab.simulator.runtime import reporter, watchdog
from systems import WINDOWS


def test_a_huge_file_is_refused_before_it_is_read(cli, tmp_path, monkeypatch):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(250_000_001)
    monkeypatch.setattr(inputs, "read_bytes", None)
    status, _, message = cli("run", "wordcount", "big.txt")
    assert status == 1
    assert "With big.txt, the input comes to more than 250 MB" in message
    assert "--engine hadoop" in message


def test_files_count_together_and_unpacked(cli, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_INPUT", 20_000)
    files = {"a.gz": gzip.compress(b"a\n" * 10_000), "b.txt": "b"}
    assert cli("run", "wordcount", "a.gz", files=files)[1] == [["a", "10000"]]
    assert "With b.txt" in cli("run", "wordcount", "a.gz", "b.txt")[2]
    assert "With a.gz" in cli("run", "wordcount", "b.txt", "a.gz")[2]
    pd.DataFrame({"text": ["a" * 30_000]}).to_excel("c.xlsx", index=False)
    assert "With c.xlsx" in cli("run", "wordcount", "c.xlsx")[2]


def test_a_long_line_is_refused_by_number():
    with pytest.raises(InputError, match=r"lines.txt, line 2 is longer than 10 MB.*hadoop"):
        mrlab.run("wordcount", mrlab.lines(["a" * 10**7, "b" * (10**7 + 1)]))


@given(st.lists(st.integers(0, 7)))
def test_the_first_long_line_is_found(lengths):
    lines, found = mrlab.lines(["x" * length for length in lengths]), None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "LONGEST_LINE", 5)
        try:
            limits.check_lines([lines])
        except InputError as error:
            found = int(re.search(r"line (\d+) is longer", str(error))[1])
    assert found == next((number for number, n in enumerate(lengths, 1) if n > 5), None)


ENDLESS = "\n    while True: yield 'a', {}\n"
REDUCER = "def reducer(self, key, values): yield key, 1\n"


@pytest.mark.parametrize(
    ("body", "phase", "place"),
    [
        (REDUCER + "def mapper(self, _, line):" + ENDLESS.format(1), "mapper", "line 1: 'cat'"),
        ("def mapper(self, _, line):" + ENDLESS.format([1]), "mapper", "line 1: 'cat'"),
        ("def mapper_final(self):" + ENDLESS.format(1), "mapper", "in its mapper_final"),
        (REDUCER + "def combiner(self, k, v):" + ENDLESS.format(1), "combiner", "key None"),
        ("def reducer(self, k, v):" + ENDLESS.format(1), "reducer", "key None"),
    ],
)
def test_a_call_that_yields_without_end_is_stopped(job, monkeypatch, body, phase, place):
    monkeypatch.setattr(watchdog, "MOST_RECORDS", 1000)
    with pytest.raises(JobError, match=f"(?s)The {phase} of .* stopped .*{place}.*never ends"):
        mrlab.run(job(body), mrlab.lines("cat"))


def test_many_calls_may_yield_more_than_one_may(job, monkeypatch):
    monkeypatch.setattr(watchdog, "MOST_RECORDS", 1000)
    result = mrlab.run(job(conformance.COUNT), mrlab.lines(["a " * 900] * 10))
    assert result.pairs == [("a", 9000)]


HOARDER = "kept = []\ndef mapper(self, _, line):\n while True: self.kept.append(line * 20_000)"
# A process inherits its parent's peak, and pytest's is high. So a small Python starts the command.
PEAK_KB = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
# Windows keeps no peak of a process that has ended, so there the command reports its own.
OWN_PEAK_KB = """
import psutil, sys, mrlab.cli
mrlab.cli.main(sys.argv[sys.argv.index("run"):])
print(psutil.Process().memory_info().peak_wset // 1024)
"""


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS reports memory in other units")
@pytest.mark.parametrize(
    "body",
    [
        "def mapper(self, _, line):" + ENDLESS.format("line * 20_000"),
        "kept = []\ndef mapper(self, _, line): self.kept.append(line * 20_000)",
        HOARDER,
        "def reducer(self, key, lines):\n kept = []\n while True:\n"
        "  try: kept.append([0] * 100)\n  except Exception: pass",
    ],
)
def test_a_job_is_stopped_before_memory_runs_out(job, tmp_path, body):
    (tmp_path / "a.txt").write_text("cat\n" * 20_000)
    command = [sys.executable, "-m", "mrlab", "run", job(body), tmp_path / "a.txt"]
    limit = 600 * 10**6
    environment = os.environ | {"MEM_LIMIT": str(limit)}
    done = subprocess.run(
        [sys.executable, "-c", OWN_PEAK_KB if WINDOWS else PEAK_KB, *command],
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert "all the memory that the simulator may use" in done.stderr
    assert int(done.stdout) * 1024 < limit


STOP_EACH = """
import sys, mrlab, psutil
errors = []  # a notebook keeps its last one
for job in sys.argv[1:]:
    try:
        mrlab.run(job, mrlab.lines("cat"))
    except mrlab.MrlabError as error:
        errors.append(error)
        print(psutil.Process().memory_info().rss)
print(mrlab.run("wordcount", mrlab.lines("a a")).pairs)
"""


def test_a_stopped_job_gives_its_memory_back(job):
    body = "kept = []\ndef mapper(self, _, x):\n kept = []\n while 1: {}.append(x * 99_999)"
    jobs = [job(body.format("self.kept"), "a.py"), job(body.format("kept"), "b.py")]
    words = [sys.executable, "-c", STOP_EACH, *jobs, jobs[0]]
    environment = os.environ | {"MEM_LIMIT": str(600 * 10**6)}
    *memory, pairs = subprocess.check_output(words, env=environment, text=True).splitlines()
    assert (len(memory), pairs) == (3, "[('a', 2)]")
    assert max(map(int, memory)) < 150 * 10**6


@pytest.fixture
def bar(monkeypatch):
    """What a progress bar draws, with no delay."""
    drawn = io.StringIO()
    draw = partial(tqdm, mininterval=0)
    monkeypatch.setattr(
        reporter,
        "progress_bar",
        lambda title, total, **more: draw(desc=title, total=total, **more | {"file": drawn}),
    )
    return drawn


def test_only_a_long_step_shows_progress(job, bar, monkeypatch):
    run = partial(mrlab.run, job(conformance.COUNT), mrlab.lines(map(str, range(640))))
    monkeypatch.setattr(watchdog, "PAUSE", 0)
    monkeypatch.setattr(reporter, "PATIENCE", 1000)
    run()
    assert bar.getvalue() == ""
    monkeypatch.setattr(reporter, "PATIENCE", 0)
    run()
    assert "Simulating step 1 of Job" in bar.getvalue()
    assert "map 60%, reduce 0%" in bar.getvalue()
    assert "map 100%, reduce 50%" in bar.getvalue()
