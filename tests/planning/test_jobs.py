"""A student's own job: how it is found, isolated, and told what went wrong."""

import os
import subprocess
import sys
import tarfile

import jieba
import pytest
from IPython.core.interactiveshell import InteractiveShell
from mrjob.examples.mr_wc import MRWordCountUtility
from mrjob.job import MRJob

import mrlab
from mrlab.errors import InputError, JobError
from mrlab.notebook import magics

TEXT = mrlab.lines("1\n2\n3\n4\n5\nsix\n", name="numbers.txt")
TWO_TASKS = [mrlab.lines([]), mrlab.lines([])]


def failure(*args, **options):
    with pytest.raises(mrlab.MrlabError) as caught:
        mrlab.run(*args, **options)
    return str(caught.value)


def test_an_error_names_the_phase_the_input_line_and_the_students_line(job):
    message = failure(job("def mapper(self, _, line):\n    yield 'n', int(line)"), TEXT)
    assert message.startswith("The mapper of step 1 of Job failed on numbers.txt, line 6: 'six'\n")
    assert """File "job.py", line 8, in mapper\n    yield 'n', int(line)""" in message
    assert "ValueError: invalid literal" in message
    assert "simulator" not in message


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("def mapper(self, _, x): yield 1, 2, 3", ["line 7", "yield key, value"]),
        ("def mapper(self, _, x): return 1, 2", ["line 1: '1'", "line 7", "yield key, value"]),
        ("def mapper(self, _, x):\n x += 'y'\n return x, 1", ["line 9", "where you have `return`"]),
        ("def reducer(self, k, v):\n return len(list(v))", ["line 8", "yield key, value"]),
        ("def mapper(self, line):\n return []", ["line 7", "mapper(self, key, line)"]),
        ("def reducer_final(self, k): yield k, 1", ["line 7", "takes only self"]),
        ("def mapper(self, _, x): os._exit(0)", ["line 7", "can't exit early"]),
        ("sys.exit(0)", ["line 7", "could not be set up"]),
        ("os._exit(0)", ["line 7", "could not be set up"]),
        ("def mapper(self, _, x): yield 1, {2}", ["line 7", "travel as JSON"]),
        ("def mapper(self, _, x): yield WORDS, 1", ["line 7", "only its own file"]),
        ("def mapper_init(self): open('stop.txt')", ["in its mapper_init", "files="]),
        ("def mapper(self, _, x): sys.exit(3)", ["SystemExit: 3"]),
        ("def reducer(self, k, v): yield k, len(v)", ["reducer", "key None", "list(values)"]),
        ("def reducer(self, k, v): yield min(v), max(v)", ["come only once"]),
        ("def mapper_init(self): next(iter([]))", ["mapper_init", "line 7", "StopIteration"]),
        ("def reducer_final(self): next(iter([]))", ["in its reducer_final", "StopIteration"]),
        ("def reducer_final(self): 1 / 0", ["in its reducer_final", "ZeroDivisionError"]),
        ("def combiner(self, k, v): 1 / 0\nreducer = combiner", ["The combiner", "numbers.txt"]),
        ("def maper(self, _, x): pass", ["mean mapper?", "name it _maper"]),
        ("def count(self, _, x): pass", ["no mapper, reducer or steps()"]),
        ("def mapper(self, _, x)", ['"job.py", line 7', "SyntaxError"]),
        ("def steps(self): return [MRStep(mapper=self.typo)]", ["line 7", "typo"]),
        ("def mapper_init(self): [self.increment_counter('a', n) for n in range(200)]", ["120"]),
    ],
)
def test_common_mistakes_are_explained(job, body, expected):
    message = failure(job(body), TEXT)
    assert [text for text in expected if text not in message] == [], message


MAPPER = "def mapper(self, _, line): yield line, 1\n"
STEPS = "def steps(self): return [MRStep(mapper=self.mapper)]\n"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "def reduce(self, k, v): pass",
            "has reduce, which mrjob never uses. Did you mean reducer?",
        ),
        ("def Reducer(self, k, v): pass", "mean reducer?"),
        ("def reduce(self, k, v):\n import functools\n functools.reduce(max, v)", "mean reducer?"),
        ("def reduce(self, k, v): yield k, reduce(max, v)", "mean reducer?"),
        ("def mapper_prefilter(self): return 'grep a'", "mean mapper_pre_filter?"),
        ("def mapper_finl(self): pass", "mean mapper_final?"),
        ("def setup(self): pass", "mean mapper_init?"),
        ("def step(self): pass", "mean steps?"),
        ("SORT_VALUE = True", "mean SORT_VALUES?"),
        ("def configure_options(self): super().configure_options()", "Name it configure_args()"),
        (STEPS + "def reducer(self, k, v): pass", "Add reducer=self.reducer to a step"),
    ],
)
def test_a_name_that_mrjob_never_uses_stops_the_run(job, body, expected):
    assert expected in failure(job(MAPPER + body), TEXT)


def test_a_misspelt_combiner_changes_no_result_and_gets_a_warning(job, capsys):
    assert len(mrlab.run(job(MAPPER + "def combine(self, k, v): pass"), TEXT).pairs) == 6
    assert "mean combiner?" in capsys.readouterr().err


@pytest.mark.parametrize(
    "body",
    [
        "def reduce(self, k, v): yield k, 1\nreducer = reduce",
        "def reduce(self, k, v): pass\ndef reducer(self, k, v): yield k, 1",
        "def combine(self, v): pass\ndef reducer(self, k, v): yield k, self.combine(v)",
        "def _combiner(self, k, v): pass\ndef words(self): pass\nSIZE = 3",
        "def steps(self): return super().steps()",
        "def _reduce(self, k, v): pass\nstep = 5",
        "def setup(self): pass\ndef mapper_final(self): getattr(self, 'setup')()",
        STEPS,
    ],
)
def test_a_name_that_is_used_or_unlike_mrjobs_gets_none(job, capsys, body):
    mrlab.run(job(MAPPER + body), TEXT)
    assert capsys.readouterr().err == ""


def test_a_misspelt_mapper_is_named_before_the_reducer_that_fails(job):
    path = job("def maper(self, _, x): yield x, 1\ndef reducer(self, k, v): yield k, sum(v)")
    assert failure(path, TEXT).startswith("Job has maper, which mrjob never uses.")


@pytest.mark.parametrize("script", ["import sys\nfor line in sys.stdin: pass", "print(input())"])
def test_a_script_is_not_left_waiting_for_input(tmp_path, script):
    (tmp_path / "map.py").write_text(script)
    assert "script for Hadoop Streaming" in failure(tmp_path / "map.py", TEXT)


def test_a_job_may_start_processes_of_its_own(job):
    path = job("""
        def mapper_final(self):
            import multiprocessing
            child = multiprocessing.Process(target=int)
            child.start(), child.join()
            yield "status", child.exitcode
    """)
    assert mrlab.run(path, mrlab.lines("")).pairs == [("status", 0)]


def test_print_shows_with_one_warning(job, capsys):
    path = job("""
        def mapper(self, _, line):
            print("saw", line)
            print("log", line, file=sys.stderr)
            self.set_status("busy")
            yield line, 1
    """)
    assert len(mrlab.run(path, TEXT).pairs) == 6
    out, err = capsys.readouterr()
    assert out.splitlines() == [f"saw {line}" for line in ["1", "2", "3", "4", "5", "six"]]
    assert err.count("Hadoop would read each printed line as a record") == 1
    assert "log six" in err
    assert "reporter" not in err


def test_a_failed_run_leaves_the_process_as_it_was(job):
    def state():
        return dict(os.environ), os.getcwd(), list(sys.path), sys.stdout, open  # noqa: PTH109

    before = state()
    failure(job("def mapper(self, _, x):\n    os.environ['X'] = 'x'\n    1 / 0"), TEXT)
    assert state() == before


def test_an_edit_to_a_job_or_its_helper_takes_effect_at_once(job, tmp_path):
    path = job("def mapper_final(self):\n    import helper\n    yield 'n', helper.bump()")
    for start in (1, 5):
        source = f"import itertools\nbump = itertools.count({start}).__next__"
        (tmp_path / "helper.py").write_text(source)
        assert mrlab.run(path, TWO_TASKS).pairs == [("n", start), ("n", start)]
    assert "helper" not in sys.modules


def test_jieba_is_new_in_each_task(job, monkeypatch):
    path = job("""
        def mapper_final(self):
            import jieba.analyse
            yield jieba.lcut("玩得很"), jieba.analyse.extract_tags("月亮")
            jieba.add_word("得很")
            jieba.analyse.default_tfidf.stop_words.add("月亮")
    """)
    jieba.initialize()
    monkeypatch.setitem(jieba.dt.FREQ, "玩得很", 10**6)
    monkeypatch.setitem(jieba.dt.FREQ, "玩得", 0)
    assert mrlab.run(path, TWO_TASKS).pairs == [(["玩得", "很"], ["月亮"])] * 2
    assert jieba.lcut("玩得很") == ["玩得很"]


def test_side_files_of_every_kind(job, tmp_path):
    for name in ("a/list.txt", "b/list.txt", "words/inner.txt", "own.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    with tarfile.open(tmp_path / "deps.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "own.txt", "packed.txt")
    path = job("""
        FILES, DIRS, ARCHIVES = ["own.txt#renamed"], ["words"], ["deps.tar.gz#deps"]
        def configure_args(self):
            super().configure_args()
            self.add_file_arg("--list", action="append")
        def mapper_final(self):
            for name in [*self.options.list, "renamed", "words/inner.txt", "deps/packed.txt"]:
                yield None, open(name).read()
    """)
    args = ["--list", tmp_path / "a/list.txt", "--list", tmp_path / "b/list.txt"]
    texts = [text for _, text in mrlab.run(path, mrlab.lines(""), args=args).pairs]
    assert texts == ["a/list.txt", "b/list.txt", "own.txt", "words/inner.txt", "own.txt"]


def test_an_imported_class_is_a_job():
    assert dict(mrlab.run(MRWordCountUtility, TEXT).pairs)["lines"] == 6


def test_a_class_with_no_file_points_to_the_magic():
    class Local(MRJob):
        pass

    assert "%%job" in failure(Local, TEXT)


def test_an_unguarded_run_is_explained(job):
    path = job("def mapper(self, _, x): pass")
    path.write_text(path.read_text() + "Job.run()\n")
    assert "line 8: every task runs this file" in failure(path, TEXT)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"args": "--top 5"}, "['--top', '5']"),
        ({"args": ["--top", "five"]}, "invalid int value"),
        ({"args": ["--top", "-1"]}, "negative"),
        ({"args": ["--min", "2"]}, "--min"),
        ({"args": ["--stop", "x"]}, "no option --stop"),
        ({"args": ["5"]}, "belongs to no option"),
        ({"args": ["-r", "local"]}, "Leave it out"),
        ({"args": ["--runner=hadoop"]}, 'engine="hadoop" in its place'),
        ({"args": ["-o", "out"]}, "output='out'"),
        ({"args": ["--python-bin", "python3"]}, "mrjob.conf"),
        ({"args": ["--stopwords", "absent.txt"]}, "absent.txt"),
        ({"args": ["--user-dict", "d"], "files": {"d": b""}}, "--language zh"),
        ({"args": ["--stopwords", "s"], "files": {"s": "的".encode("gbk")}}, "s, line 1"),
        ({"files": {"../up": b""}}, "can't name a side file"),
        ({"jobconf": {"mapreduce.job.maps": "two"}}, "whole number"),
        ({"jobconf": {"stream.map.output.field.separator": "\x01"}}, "XML"),
        ({"engine": "spark"}, "spark"),
        ({"encoding": "utf-9"}, "utf-9"),
    ],
)
def test_bad_options_are_explained(options, expected):
    assert expected in failure("topn", mrlab.corpus("tiny"), **options)


CELL = """\
from mrjob.job import MRJob
class MRLineLength(MRJob):
    def mapper(self, _, line):
        yield line, {}
"""


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance()
    magics.register()
    yield shell
    InteractiveShell.clear_instance()


def test_a_job_cell_writes_a_script_and_takes_effect_at_once(shell, tmp_path):
    for value in (1, 2):
        shell.run_cell_magic("job", "", CELL.format(value))
        assert mrlab.run(shell.user_ns["MRLineLength"], mrlab.lines("a")).pairs == [("a", value)]
    assert (tmp_path / "mr_line_length.py").read_text().endswith("    MRLineLength.run()\n")


def test_a_job_cell_sees_no_notebook_variables(shell):
    shell.user_ns["n"] = 1
    shell.run_cell_magic("job", "", CELL.format("n"))
    assert "line 5, in mapper" in failure(shell.user_ns["MRLineLength"], TEXT)


def test_a_job_cell_keeps_a_file_it_did_not_write(shell, tmp_path):
    (tmp_path / "mine.py").write_text("work")
    with pytest.raises(InputError, match="stays as it is"):
        shell.run_cell_magic("job", "mine.py", CELL.format(1))
    assert (tmp_path / "mine.py").read_text() == "work"


def test_a_class_in_a_plain_cell_points_to_the_magic(shell):
    shell.run_cell(CELL.format(1))
    with pytest.raises(JobError, match="%%job"):
        mrlab.run(shell.user_ns["MRLineLength"], TEXT)


def test_another_json_library_changes_no_bytes(job, tmp_path):
    """mrjob takes any module of that name. This one writes JSON as tightly as the real one."""
    (tmp_path / "ujson.py").write_text(
        "from json import loads\nimport json\n"
        "def dumps(value): return json.dumps(value, separators=(',', ':'))"
    )
    program = "import mrlab, sys; print(mrlab.run(sys.argv[1], mrlab.lines('')).parts)"
    for protocol, line in {"": r"[1, 2]\t[3, 4]", "JSONValueProtocol": "[3, 4]"}.items():
        choice = protocol and f"OUTPUT_PROTOCOL = {protocol}\n"
        path = job(choice + "def mapper_final(self): yield [1, 2], [3, 4]")
        words = [sys.executable, "-c", program, path]
        assert f"b'{line}" in subprocess.check_output(words, cwd=tmp_path, text=True)


def test_a_comment_above_a_job_cell_s_magic_is_named(shell):
    failed = shell.run_cell("# my answer\n%%job\n" + CELL.format(1))
    assert "%%job must be the first line" in str(failed.error_in_exec)


def test_a_plain_function_that_returns_its_pair_is_told_to_yield():
    with pytest.raises(JobError, match="not `return`"):
        mrlab.map_phase(lambda line: (line, 1), ["the"])
    assert mrlab.map_phase(lambda line: ((line, 1),), ["the"]) == [("the", 1)]
