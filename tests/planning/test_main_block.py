"""Every task runs a job's whole file, and the class that the file runs is the job."""

import importlib
import subprocess
import sys
import textwrap

import pytest
from mrjob.job import MRJob

import mrlab
from mrlab.errors import JobError
from mrlab.planning.cells import define_job

ROWS = "oslo 1\nrome 5\noslo 2\nlima 7\noslo 6\nrome 3\n"
JOBS = """\
import sys
from mrjob.job import MRJob

LIMIT = 0

class Days(MRJob):
    weight = 1
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--limit", type=int, required=REQUIRED)
    def mapper(self, _, line):
        town, rain = line.split()
        if int(rain) > LIMIT:
            yield town, self.weight
    def reducer(self, town, days):
        yield town, sum(days)

class Rain(Days):
    def mapper(self, _, line):
        yield line.split()[0], int(line.split()[1])

"""
DAYS, RAIN = {"lima": 1, "oslo": 3, "rome": 2}, {"lima": 7, "oslo": 9, "rome": 8}
WET_DAYS = {"lima": 1, "oslo": 1, "rome": 1}


def source(block, above="", required=False):
    block = textwrap.indent(block, "    ")
    return (
        f'{JOBS.replace("REQUIRED", str(required))}{above}\nif __name__ == "__main__":\n{block}\n'
    )


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(*args, **options):
        (tmp_path / "rain_jobs.py").write_text(source(*args, **options))
        return tmp_path / "rain_jobs.py"

    return write


def run(job, **options):
    return dict(mrlab.run(job, mrlab.lines(ROWS), **options).pairs)


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("Days.run()", DAYS),
        ("Rain.run()", RAIN),
        ("LIMIT = 4\nDays.run()", WET_DAYS),
        ("Days.run()\nLIMIT = 4", DAYS),
        ("Days.weight = 2\nsys.exit(Days.run())", {"lima": 2, "oslo": 6, "rome": 4}),
        ("job = Days()\njob.weight = 0\njob.execute()", dict.fromkeys(DAYS, 0)),
        ("job = [Days, Rain][0]\njob().run()", DAYS),
        ("def main():\n class Own(Days): weight = 0\n Own.run()\nmain()", dict.fromkeys(DAYS, 0)),
        ("if len(sys.argv) < 2:\n sys.exit('usage')\nDays.run()", DAYS),
        (
            "with open(__file__) as file:\n"
            " Days.weight = property(lambda _: 1 - file.closed)\n Days.run()",
            DAYS,
        ),
        (
            "class Own(Days):\n def execute(self):\n"
            "  self.weight = 0\n  super().execute()\nOwn.run()",
            dict.fromkeys(DAYS, 0),
        ),
    ],
)
def test_the_block_sets_up_the_job_and_names_it(write, block, expected):
    assert run(write(block)) == expected


def test_mrjobs_own_tasks_agree(write):
    path = write("LIMIT = 4\nDays.run()")
    words = [sys.executable, path, "--step-num=0", "--mapper"]
    printed = subprocess.run(words, input=ROWS, capture_output=True, text=True, check=True).stdout
    ours = mrlab.run(path, mrlab.lines(ROWS)).parts["part-00000"].decode()
    assert sorted(printed.splitlines()) == ours.splitlines()


def test_the_block_sees_the_jobs_arguments(write):
    path = write("job = Days()\nLIMIT = job.options.limit\njob.execute()", required=True)
    assert run(path, args=["--limit", 4]) == WET_DAYS
    path = write("(Rain if '--limit' in sys.argv else Days).run()")
    assert (run(path), run(path, args=["--limit", 4])) == (DAYS, RAIN)


@pytest.mark.parametrize(
    "block", ["Days.JOBCONF = {}\nDays.run()", "job = Days()\njob.JOBCONF = {}\njob.execute()"]
)
def test_the_blocks_settings_reach_the_plan(write, block):
    path = write(block.format({"mapreduce.job.reduces": 3}))
    assert len(mrlab.run(path, mrlab.lines(ROWS)).parts) == 3


def test_a_file_may_run_a_job_that_it_imports(write, tmp_path):
    write("Rain.run()")
    main = (
        "import rain_jobs\nif __name__ == '__main__':\n rain_jobs.LIMIT = 4\n rain_jobs.Days.run()"
    )
    (tmp_path / "main.py").write_text(main)
    assert run("main.py") == WET_DAYS


def test_a_class_that_is_given_is_the_job(write, tmp_path, monkeypatch):
    write("LIMIT = 4\nRain.run()\nDays.run()")
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("rain_jobs")
    del sys.modules["rain_jobs"]
    monkeypatch.setitem(sys.modules, "rain_jobs", module)
    assert (run(module.Days), run(module.Rain)) == (WET_DAYS, RAIN)


def test_a_cells_own_block_counts(write):
    assert run(define_job(source("LIMIT = 4\nDays.run()"))) == WET_DAYS


@pytest.mark.parametrize(
    "block",
    [
        "with Rain(['in.txt']).make_runner() as runner:\n runner.run()\n for line in []: pass",
        "import mrlab\nprint(mrlab.run(Rain, 'in.txt'))",
        "max = int = 1 / 0",
    ],
)
def test_no_task_runs_a_block_that_starts_no_job(write, block):
    assert run(write(block, above="def unused(): Days.run()")) == RAIN


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("LIMIT = 4\nRain([]).make_runner().run()", "line 24: the job uses LIMIT"),
        ("Days.run()\nRain.run()", "runs Days and then Rain"),
        ("Days(['in.txt']).execute()", "arguments of its own"),
        ("Days.run()\nimport mrlab\nmrlab.run(__file__, __file__)", "submit a job again"),
        ("Days.run()\nRain([]).make_runner()", "submit a job again"),
        ("Days.run()\n1 / 0", "(?s)failed in its set-up.*line 25"),
        ("LIMIT = input()\nDays.run()", "(?s)could not be set up.*line 24"),
        ("LIMIT = ''\ntry: Days.run()\nexcept BaseException: pass", "line 1: 'oslo 1'\n.*line 13"),
    ],
)
def test_a_block_that_no_task_can_run_is_explained(write, block, expected):
    before = dict(vars(MRJob)), sys.argv, sys.stdin
    with pytest.raises(JobError, match=expected):
        run(write(block))
    assert (dict(vars(MRJob)), sys.argv, sys.stdin) == before


def test_what_the_block_prints_shows_once_for_each_task(write, capsys):
    run(write("print('before')\nDays.run()\nprint('after')"))
    out, err = capsys.readouterr()
    assert out.split() == ["before", "after"] * 3
    assert "printed to standard output" in err
