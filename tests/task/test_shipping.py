"""Workers get task/ and a few modules, and may have Python 3.8 with no packages."""

import ast
import io
import json
import os
import subprocess
import sys
import tarfile
from functools import partial

import pytest
import vermin

import mrlab
from mrlab.hadoop import shipping
from mrlab.planning.request import Request
from mrlab.recipes import JOBS
from mrlab.runner import find_job, plan_job
from mrlab.task import worker

SHIPPED = [path for pattern in shipping.FOR_WORKERS for path in shipping.PACKAGE.glob(pattern)]


def module_name(path):
    parts = path.relative_to(shipping.PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def imports(path):
    nodes = list(ast.walk(ast.parse(path.read_bytes())))
    names = {each.name for node in nodes if isinstance(node, ast.Import) for each in node.names}
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            from_the_top = [f"mrlab.{each.name}" for each in node.names]
            names.update(from_the_top if node.module == "mrlab" else [node.module])
    return names


def test_what_is_shipped_imports_only_what_is_shipped():
    ours, packages = set(map(module_name, SHIPPED)), {*sys.stdlib_module_names, "mrjob", "jieba"}
    files = [path for path in [*SHIPPED, *JOBS.glob("*.py")] if module_name(path) != "mrlab"]
    needed = set().union(*map(imports, files)) - ours
    # A worker is sent its messages, and so never reads a catalogue.
    assert {name for name in needed if name.split(".")[0] not in packages} == {
        "babel.messages.pofile"
    }


def test_it_needs_no_later_python_than_3_8():
    for path in [*SHIPPED, *JOBS.glob("*.py")]:
        versions = filter(None, vermin.detect(path.read_text("utf-8")))
        assert max(versions, default=(3, 0)) <= worker.OLDEST_PYTHON, path


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    program = plan_job(find_job("wordcount"), Request())[0].program
    return unpack(shipping.packages_archive(program), folder)


def unpack(archive, folder):
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


@pytest.fixture
def task(tmp_path, packages):
    """Start a job's task as Hadoop does, on Python 3.8 if there is one, with no packages."""
    if sys.platform == "win32":
        pytest.skip("workers run on Linux")
    (tmp_path / "mrlab-packages").symlink_to(packages)
    python = os.environ.get("MRLAB_TEST_PYTHON38", sys.executable)

    def start(job, phase, lines):
        steps = plan_job(find_job(job), Request())
        unpack(shipping.job_archive(steps, {}, []), tmp_path / "mrlab-job")
        words = [python, "-S", "-E", "-X", "utf8", worker.__file__, "--step-num=0", f"--{phase}"]
        run = partial(subprocess.run, cwd=tmp_path, capture_output=True, encoding="utf-8")
        return run(words, input=lines)

    return start


def test_a_worker_runs_a_job_that_uses_text_and_keys(task, job):
    path = job("""
        from mrlab.text import ReadableJSONProtocol as OUTPUT_PROTOCOL
        def mapper(self, _, line): yield line, sortable(1)
    """)
    done = task(path, "mapper", "月亮\n")
    assert done.stdout.encode() == b"".join(mrlab.run(path, mrlab.lines("月亮")).parts.values())
    assert done.stdout == '"月亮"\t"P500.1"\n'


def test_a_worker_runs_a_script(task):
    assert task(mrlab.streaming("tr a b"), "mapper", "cat\n").stdout == "cbt\n"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("def reducer(self, key, _): yield int(key), 1", {"key": "'a'"}),
        ("def reducer_final(self): int('a')", {"key": "'a'", "hook": "reducer_final"}),
        ("def reducer(self, key, _): return key, 1", {}),
    ],
)
def test_a_worker_says_where_a_job_failed(task, job, body, expected):
    done = task(job(f"{body}\ndef mapper(self, _, line): yield line, 1"), "reducer", '"a"\t1\n')
    failure = json.loads(done.stderr.partition(worker.FAILURE)[2])
    assert {name: failure[name] for name in ("key", "hook") if name in failure} == expected
    assert done.returncode == 1 and 'File "job.py", line 7' in failure["details"]
