"""What students' code can reach. It tries only files, listeners and processes of the tests."""

import os
import select
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from courses import answered
from mrlab import MrlabError
from mrlab.exercises.catalogue import Lab, find_lab
from mrlab.grading import confinement
from mrlab.grading.edition import graded_edition
from mrlab.grading.marking import MarkingOptions, mark_answer
from mrlab.grading.submission import restore
from mrlab.host.folders import write_files
from mrlab.host.probe import why_not_confined
from mrlab.host.sandbox import Sandbox, programs

pytestmark = pytest.mark.slow
EXAMPLE = Path(__file__).parents[1] / "example_lab"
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


def test_the_solutions_of_an_installed_package_are_hidden(tmp_path, monkeypatch):
    package = tmp_path / "mrlab"
    secrets = [
        "bundled/notebooks/source/01-a.py",
        "exercises/lab01.py",
        "exercises/__pycache__/lab01.pyc",
        "locale/zh_CN/labs/01-a.po",
    ]
    write_files(package, dict.fromkeys([*secrets, "exercises/judge.py"], b"text"))
    monkeypatch.setattr(confinement, "PACKAGE", package)
    reason = why_not_confined(confinement.sandbox_for(tmp_path), list(package.rglob("*.p*")))
    assert reason == f"A confined process could still reach: {package}/exercises/judge.py."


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
    lab, ours = Lab(shutil.copytree(EXAMPLE, tmp_path / "labs") / "42-example.py"), find_lab("01-")
    write_files(tmp_path, {"submitted/other.ipynb": b"{}", "marking/given.txt": b"data"})
    monkeypatch.chdir(tmp_path / "marking")
    monkeypatch.setenv("TEACHERS_TOKEN", "secret")
    files = [lab.source, lab.definitions, ours.source, ours.definitions]
    files.append(tmp_path / "submitted/other.ipynb")
    allowed = {
        "given": "Path('given.txt').read_text()",
        "own": "Path('own').write_text('x')",
        "loopback": "own_loopback()",
    }
    with socket.create_server(("127.0.0.1", 0)) as listener:
        actions = allowed | {file.name: f"Path({str(file)!r}).read_bytes()" for file in files}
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
