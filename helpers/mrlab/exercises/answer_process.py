"""A process for a student's code, which can be stopped. It reports outputs, and never a verdict."""

import ast
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

import psutil

from mrlab.errors import MrlabError
from mrlab.exercises.pickling import pickled
from mrlab.host.lifeline import Start, lifeline
from mrlab.host.memory import MB
from mrlab.host.processes import end_family, family_memory
from mrlab.host.sandbox import Sandbox
from mrlab.messages import plural, tr

ORDER, REPORT = "order.pickle", "report.txt"
SECONDS_TO_START = 120


class Event(Enum):
    READY = auto()  # the first: from here on, a failure is the student's
    CELL_RAN = auto()
    PRINTED = auto()
    TRIED = auto()


Send = Callable[[Event, Any], object]
Work = Callable[[Send], None]


class NotStartedError(MrlabError):
    """The process could not be given its work."""


class UnfinishedError(MrlabError):
    """An answer was stopped, or ended its own process."""


@dataclass
class Candidate:
    process: subprocess.Popen[bytes]
    report: TextIO
    megabytes: int
    seconds: float = 0
    deadline: float = 0

    def __post_init__(self) -> None:
        self.watched = psutil.Process(self.process.pid)

    def allow(self, seconds: float) -> None:
        self.seconds, self.deadline = seconds, time.monotonic() + seconds

    def receive(self) -> tuple[Event, Any]:
        """Wait for the next event. It is a literal and no pickle, as a student's code wrote it."""
        line = ""
        while True:
            ended = self.process.poll() is not None  # asked first, so that no line is missed
            line += self.report.readline()
            if line.endswith("\n"):
                event, data = ast.literal_eval(line)
                return Event(event), data
            if ended:
                raise UnfinishedError(tr("It ended Python before it had an answer."))
            self._check_limits()
            time.sleep(0.05)

    def _check_limits(self) -> None:
        if time.monotonic() > self.deadline:
            raise UnfinishedError(
                plural(
                    round(self.seconds),
                    "It was stopped after 1 second. Look for a loop that never ends.",
                    "It was stopped after {count} seconds. Look for a loop that never ends.",
                )
            )
        if family_memory(self.watched) > self.megabytes * MB:
            raise UnfinishedError(
                tr(
                    "It was stopped at {megabytes:,} MB of memory. "
                    "Look for a loop that never ends.",
                    megabytes=self.megabytes,
                )
            )

    def stop(self) -> None:
        end_family(self.watched)
        self.process.wait()


@contextmanager
def started(
    work: Work, megabytes: int, cwd: Path | None = None, sandbox: Sandbox | None = None
) -> Iterator[Candidate]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, lifeline() as start:
        try:
            Path(folder, ORDER).write_bytes(pickle.dumps(sys.path) + pickled(work))
        except Exception as error:  # an object may raise anything as it is pickled
            raise NotStartedError(tr("The answer can't be copied: {error}", error=error)) from error
        with Path(folder, REPORT).open("w+", encoding="ascii") as report:
            candidate = Candidate(_start(start, folder, cwd, sandbox), report, megabytes)
            try:
                _wait_until_ready(candidate)
                yield candidate
            finally:
                candidate.stop()


def _start(
    start: Start, folder: str, cwd: Path | None, sandbox: Sandbox | None
) -> subprocess.Popen[bytes]:
    variables = {
        "PYTHONHASHSEED": "0",  # the order of a set is the same in the lab and in marking
        "TMPDIR": folder,  # a stopped job leaves nothing behind
        "MRLAB_PROGRESS": "0",
        "MPLBACKEND": "Agg",
    }
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()", folder]
    return start(
        sandbox.command(command, cwd or Path(folder), Path(folder)) if sandbox else command,
        cwd=cwd,
        env={**(sandbox.variables if sandbox else os.environ), **variables},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def _wait_until_ready(candidate: Candidate) -> None:
    candidate.allow(SECONDS_TO_START)
    try:
        _, error = candidate.receive()
    except UnfinishedError:
        raise NotStartedError(tr("The process that runs an answer did not start.")) from None
    if error:
        raise NotStartedError(tr("The answer can't be copied: {error}", error=error))


def serve() -> None:
    """The life of the process."""
    folder = Path(sys.argv[1])
    with (folder / REPORT).open("a", encoding="ascii", buffering=1) as report:

        def send(event: Event, data: Any) -> None:
            report.write(f"{(event.value, data)!a}\n")

        try:
            with (folder / ORDER).open("rb") as order:
                sys.path[:] = pickle.load(order)  # the answer may use a module beside the notebook
                work = pickle.load(order)
        except Exception as error:  # such as a module whose file is gone
            send(Event.READY, repr(error))
        else:
            send(Event.READY, None)
            work(send)
