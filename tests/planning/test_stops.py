"""A run that would give a wrong result stops, and says how to go on."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import mrjob.examples
import pytest

import conformance
import mrlab
import stops
from mrlab.errors import JobError, NotModelledError
from mrlab.hadoop.diagnosis import diagnose
from mrlab.task import worker

TEXT = mrlab.lines("cat sat\ncat ran\ndog sat")
needs_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="a pre-filter needs sh")


@pytest.mark.parametrize("name", stops.ON_BOTH_ENGINES)
def test_the_cause_is_named(job, name):
    body, expected = stops.ON_BOTH_ENGINES[name]
    if "pre_filter" in body and sys.platform == "win32":
        expected = "sh"
    with pytest.raises(JobError, match=expected):
        mrlab.run(job(body), mrlab.lines("cat sat"))


def filtered(job, command, phase="mapper", **options):
    path = job(f"""
        INTERNAL_PROTOCOL = TextValueProtocol
        def {phase}_pre_filter(self): return {command!r}
        def mapper(self, _, line): yield None, line
        def reducer(self, _, lines): yield from ((line.strip(), 1) for line in lines)
    """)
    return [line for line, _ in mrlab.run(path, TEXT, **options).pairs]


@needs_a_shell
@pytest.mark.parametrize("phase", ["mapper", "reducer"])
@pytest.mark.parametrize(
    "command",
    ["grep -E '(cat'", "no-cut -f1 | grep cat", "cat | false | cat", "sed -n '1p", "cat; exit 3"],
)
def test_a_filter_fails_with_any_of_its_commands(job, command, phase):
    with pytest.raises(JobError, match=r"(?s)failed in the command.*A pre-filter that fails"):
        filtered(job, command, phase)


@needs_a_shell
@pytest.mark.parametrize(
    ("command", "lines"),
    [
        ("grep bird", []),
        ("cut -c1-3 | LC_ALL=C grep -v -e cat -e dog | sort", []),
        ('grep -E \'ran|dog\' 2>&1 | sed "s|a|\\"|"', ['c"t ran', 'dog s"t']),
        ("awk '$1 == \"dog\" { print $2 }'", ["sat"]),
        ("grep dog | while read a b; do echo $b | tr s S; done", ["Sat"]),
        ('grep "$(echo "dog|x" | cut -c1-3)" # a | b', ["dog sat"]),
        ("yes | sed 1q | grep n", []),
        ("(grep dog; false) || true", ["dog sat"]),
    ],
)
def test_a_filter_that_works_is_left_as_it_is(job, command, lines):
    assert filtered(job, command) == lines


@needs_a_shell
def test_hadoops_own_setting_lets_a_filter_fail(job):
    jobconf = {"stream.non.zero.exit.is.failure": False}
    assert filtered(job, "grep dog; exit 3", jobconf=jobconf) == ["dog sat"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("OUTPUT_PROTOCOL = BytesValueProtocol", "BytesValueProtocol wrote 'cat sat'"),
        ("OUTPUT_PROTOCOL = TextProtocol", "write only text"),
        (
            "class P:\n def read(self, line): return line.split(',')\nINPUT_PROTOCOL = P",
            r"read\(\) is given bytes",
        ),
    ],
)
def test_text_and_bytes_in_a_protocol(job, body, expected):
    with pytest.raises(JobError, match=expected):
        mrlab.run(job(f"{body}\ndef mapper(self, _, line): yield 1, line"), TEXT)


ONE_ITEM = stops.ON_BOTH_ENGINES["a key has one item"][0] + "INTERNAL_PROTOCOL = {}"


def test_a_key_of_one_item_is_fine_where_it_is_sent_rightly(job):
    one_reducer = mrlab.run(job(ONE_ITEM.format("JSONProtocol")), TEXT, jobconf=reducers(1))
    with_a_comma = mrlab.run(job(ONE_ITEM.format("ReprProtocol")), TEXT)
    assert one_reducer.pairs == sorted(with_a_comma.pairs) == [(["cat"], 2), (["dog"], 1)]


def reducers(count):
    return {"mapreduce.job.reduces": count}


def test_a_pickled_key_has_no_first_item(job):
    with pytest.raises(JobError, match="pickled key"):
        mrlab.run(job(ONE_ITEM.format("PickleProtocol")), TEXT)


def test_numbers_that_end_a_list_are_sorted_unless_one_has_two_spellings(job):
    path = job("""
        def mapper(self, _, line): yield ("k", eval(line)), 1
        def reducer(self, key, _): yield key
    """)
    jobconf = conformance.by_fields("-k2,2n", 1) | {"mapreduce.map.output.key.field.separator": " "}
    result = mrlab.run(path, mrlab.lines("100\n9\n-2.5\n9"), jobconf=jobconf)
    assert [number for _, number in result.pairs] == [-2.5, 9, 100]
    with pytest.raises(NotModelledError, match="written in another way"):
        mrlab.run(path, mrlab.lines("1\n1.0"), jobconf=jobconf)


UNDONE = conformance.COUNT + "SORT_VALUES = True\ncombiner = reducer"


def test_a_combiner_that_undoes_the_only_sort_needs_permission(job, capsys):
    with pytest.raises(JobError, match='(?s)undoes SORT_VALUES.*={"mrlab.allow.unsorted": True}'):
        mrlab.run(job(UNDONE), TEXT)
    result = mrlab.run(job(UNDONE), TEXT, jobconf={"mrlab.allow.unsorted": True})
    assert (dict(result.pairs)["cat"], capsys.readouterr().err) == (2, "")


def test_sort_values_may_be_meant_for_another_step():
    path = Path(mrjob.examples.__file__).with_name("mr_next_word_stats.py")
    assert (["cat", "sat"], [2, 1, 50.0]) in mrlab.run(path, TEXT).pairs


def test_a_step_that_prints_its_records_is_told_to_yield_them(job):
    path = job("def mapper(self, _, line): print(line, 1)")
    with pytest.raises(JobError, match="printed lines, and the step's output is empty"):
        mrlab.run(path, TEXT)
    with pytest.raises(NotModelledError, match="printed lines as records"):
        mrlab.run(path, TEXT, jobconf={"mrlab.allow.print": True})


def test_a_step_that_prints_may_find_nothing_to_yield(job):
    path = job("def mapper(self, _, line):\n print(line)\n if not line: yield line, 1")
    assert mrlab.run(path, TEXT).pairs == []


def test_a_task_has_a_temporary_folder_and_the_inputs_names(job):
    path = job("""
        def mapper(self, _, line): yield 1, 1
        def reducer(self, key, _):
            inputs = os.environ["mapreduce_input_fileinputformat_inputdir"]
            yield os.path.isdir(os.environ["TMPDIR"]), os.path.basename(inputs)
    """)
    assert mrlab.run(path, mrlab.lines("a", name="a.txt")).pairs == [(True, "a.txt")]


def test_workers_with_an_old_python_are_named(tmp_path):
    tree = ast.parse(Path(worker.__file__).read_bytes(), feature_version=(3, 6))
    assert "__future__" not in {getattr(node, "module", "") for node in tree.body}
    pretend = "import runpy, sys; sys.version_info, sys.version = (3, 6, 8), '3.6.8 (default)'\n"
    program = pretend + "runpy.run_path(sys.argv[1], run_name='__main__')"
    words = [sys.executable, "-c", program, shutil.copy(worker.__file__, tmp_path)]
    task_log = subprocess.run(words, capture_output=True, text=True).stderr
    target = SimpleNamespace(
        footnote=lambda _: "", trouble=lambda: None, task_logs=lambda *_: task_log
    )
    log = SimpleNamespace(job_id="", guard_reason="", application="1", was_submitted=True, text="")
    message = str(diagnose(target, None, log, {}))
    assert "run Python 3.6.8, and mrlab needs 3.8 or later" in message
