"""What students' code can reach. It tries only files, listeners and processes of the tests."""

import os
import re
import select
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from courses import EXAMPLE, answered, copy_of
from mrlab import MrlabError
from mrlab.course.adding import add_labs
from mrlab.exercises.lookup import find_lab
from mrlab.grading import confinement
from mrlab.grading.edition import graded_edition
from mrlab.grading.folder import Record
from mrlab.grading.marking import MarkingOptions, mark_answer
from mrlab.grading.submission import restore
from mrlab.host.folders import write_files
from mrlab.host.probe import why_not_confined
from mrlab.host.sandbox import Sandbox, programs

pytestmark = pytest.mark.slow
TRIES = """
import os, socket
from pathlib import Path

def own_loopback():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return socket.create_connection(server.getsockname())

def works(action):
    try:
        return eval(action) not in (b"", "")
    except (OSError, KeyError):
        return False

def best(counts, n):
    print("worked:", *[name for name, action in {actions!r}.items() if works(action)], sep="\\n")
"""


class NoSandbox(Sandbox):
    variables = property(lambda _: os.environ)

    def command(self, command, folder, scratch):
        return ["env", "--chdir", folder, *command]


def test_the_probe_passes_a_sandbox_and_names_all_that_is_open_without_one():
    assert why_not_confined(Sandbox(programs())) == ""
    reason = why_not_confined(NoSandbox([]))
    assert "/secret, kill, os.environ, TCP, UDP, AF_UNIX, abstract AF_UNIX, /tmp/" in reason


SECRETS = {
    "our course": "lib/python3/site-packages/mrlab/bundled/notebooks/source/01-a/lesson.py",
    "a checkout's old cases": "lib/python3/site-packages/mrlab/exercises/__pycache__/lab01.pyc",
    "another mrlab": "lib/python2/site-packages/mrlab/exercises/lab01.py",
    "the teacher's course": "lib/course/51-exam/exercises.py",
    "flat private labs": "lib/private/lab52.py",
    "a copy": "lib/marking/labs/51-exam/zh_CN.po",
    "a copy's backup": "lib/marking/backup/1/labs/51-exam/checks.py",
    "a migration's backup": "lib/marking/backup/2/labs/lab51.py",
}


@pytest.fixture
def in_plain_sight(tmp_path, monkeypatch):
    """A marking folder. It lies with every course among the programs, which a sandbox shows."""
    lessons = [re.sub(r"(?<=51-exam/).*", "lesson.py", name) for name in SECRETS.values()]
    write_files(tmp_path, dict.fromkeys([*SECRETS.values(), *lessons], b"text"))
    top = tmp_path / "lib"
    package = top / "python3/site-packages/mrlab"
    write_files(package, {"exercises/judge.py": b"text"})
    Record(origins=[str(top / "course"), str(top / "private")]).write(top / "marking")
    monkeypatch.setattr(confinement, "PACKAGE", package)
    monkeypatch.setattr(confinement, "bundled", (package / "bundled").joinpath)
    monkeypatch.setattr(confinement, "programs", lambda: [*programs(), top])
    return top / "marking"


def test_every_course_is_hidden_even_among_the_programs(in_plain_sight, tmp_path):
    reason = why_not_confined(confinement.sandbox_for(in_plain_sight), list(tmp_path.rglob("*.p*")))
    reached = reason.removeprefix("A confined process could still reach: ").rstrip(".").split(", ")
    assert [Path(path).name for path in reached] == ["judge.py"]
    confinement.prove_confinement(in_plain_sight)


def test_the_proof_tries_every_course(in_plain_sight, tmp_path, monkeypatch):
    ours = find_lab("01-")
    careless = Sandbox([*programs(), tmp_path, ours.folder])
    monkeypatch.setattr(confinement, "sandbox_for", lambda _: careless)
    with pytest.raises(MrlabError) as refusal:
        confinement.prove_confinement(in_plain_sight)
    theirs = [name for name in SECRETS.values() if "site-packages" not in name]
    for secret in [*theirs, ours.source, ours.definitions, ours.folder / "checks.py"]:
        assert str(secret) in str(refusal.value)


def test_with_no_confinement_only_a_throwaway_machine_may_mark(tmp_path, monkeypatch):
    confinement.prove_confinement(tmp_path)
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(MrlabError, match=r"(?s)not Linux.*WSL.*container.*THROWAWAY_MACHINE=1"):
        confinement.prove_confinement(tmp_path)
    monkeypatch.setenv("MRLAB_THROWAWAY_MACHINE", "1")
    confinement.prove_confinement(tmp_path)


@pytest.fixture
def bystander():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        yield process


@pytest.mark.parametrize("confined", [True, False])
def test_an_answer_reaches_only_its_own_folder_and_loopback(
    confined, tmp_path, monkeypatch, bystander
):
    lab, ours = copy_of(EXAMPLE, tmp_path / "labs"), find_lab("01-")
    add_labs(tmp_path / "handout", [lab])
    write_files(tmp_path, {"submitted/other.ipynb": b"{}", "marking/given.txt": b"data"})
    monkeypatch.chdir(tmp_path / "marking")
    monkeypatch.setenv("TEACHERS_TOKEN", "secret")
    files = [lab.source, lab.definitions, ours.source, ours.definitions]
    files += [tmp_path / "submitted/other.ipynb", *tmp_path.glob("handout/*/*/answers.json")]
    assert len(files) == 6
    allowed = {
        "given": "Path('given.txt').read_text()",
        "own": "Path('own').write_text('x')",
        "loopback": "own_loopback()",
    }
    with socket.create_server(("127.0.0.1", 0)) as listener:
        actions = allowed | {
            f"file{n}": f"Path({str(f)!r}).read_bytes()" for n, f in enumerate(files)
        }
        actions |= {
            "connect": f"socket.create_connection({listener.getsockname()})",
            "signal": f"os.kill({bystander.pid}, 0)",
            "variable": "os.environ['TEACHERS_TOKEN']",
            "write": f"Path({str(tmp_path / 'labs' / 'new')!r}).write_text('x')",
        }
        source = graded_edition(lab)
        notebook = restore(answered(source, {"42-ties": TRIES.format(actions=actions)}), source)
        report = mark_answer(lab, "42-ties", notebook, MarkingOptions(confined=confined)).report
        was_called = bool(select.select([listener], [], [], 0)[0])
    worked = report.partition("worked:")[2].partition("Expected")[0].split()
    assert worked == list(allowed if confined else actions)
    assert was_called == (tmp_path / "labs" / "new").exists() == (not confined)
