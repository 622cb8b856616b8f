"""A task that is a command: lines go to its standard input, and what it prints is its output."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

import psutil

from mrlab.errors import JobError, warn
from mrlab.host.lifeline import Start, lifeline
from mrlab.host.memory import MB
from mrlab.host.processes import end_family, family_memory
from mrlab.messages import tr
from mrlab.planning.phases import Phase
from mrlab.simulator.observer import Hook
from mrlab.simulator.runtime.container import container
from mrlab.simulator.runtime.task import Task
from mrlab.simulator.runtime.task_location import FAILED, Place
from mrlab.simulator.runtime.watchdog import MOST_RECORDS, memory_message, with_advice
from mrlab.simulator.sort import Run
from mrlab.simulator.splits import CHUNK, Split
from mrlab.simulator.streaming import Record, reducer_input
from mrlab.task.command import ENDED_EARLY, Running
from mrlab.task.executables import CommandError, command_environment

MOST_LOG = 100 * MB  # as on the cluster
MOST_SHOWN = 1000  # lines of standard error, from one task
SOURCE = Hook("command")  # nothing tells which line or key a printed line came from


class Cat(Task[bytes]):
    """The mapper of a later step that has none. It does what `cat` does, with no process."""

    def map(self, split: Split) -> Iterator[bytes]:
        return self._numbered(split.lines()) if self.context.observer else split.lines()

    def _numbered(self, lines: Iterator[bytes]) -> Iterator[bytes]:
        for self.source, line in enumerate(lines, 1):
            yield line

    def reduce(self, run: Run) -> Iterator[bytes]:
        raise TypeError("only a mapper can be left out")

    def encode(self, output: Iterator[bytes]) -> Iterator[Record]:
        return self.framing.cut_all(output)


class CommandTask(Cat):
    def map(self, split: Split) -> Iterator[bytes]:
        return self._run(split.chunks())

    def reduce(self, run: Run) -> Iterator[bytes]:
        if self.context.observer and self.phase is Phase.REDUCER:
            for key, _ in groupby(map(itemgetter(0), run)):
                self.context.observer.called(self.number, key)
        return self._run(reducer_input(run, self.context.settings.reduce_input_separator))

    def _run(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        with container(self.context, self.phase, self.number, self.counters):
            printed = pipe(self, chunks)
        self.source = SOURCE
        self.context.reporter.report(self.phase, self.number, 1)
        texts = iter(lambda: printed.read(CHUNK) + printed.readline(), b"")
        return chain.from_iterable(map(bytes.splitlines, texts))  # a lone CR ends a line too


def pipe(task: Task[Any], chunks: Iterable[bytes]) -> io.BytesIO:
    """What the task's command prints when it reads these. Call it inside the task's container."""
    streams = Streams(task)
    try:
        with lifeline() as start:
            running = streams.run(chunks, start)
    except CommandError as error:
        raise JobError(f"{task.headline(FAILED, Place.COMMAND)}\n{error}") from error
    streams.hand_on_log()
    if running.ended_early and task.phase not in task.context.warned:
        task.context.warned.add(task.phase)
        warn(
            tr(
                "The {phase} is the command `{command}`. {problem}",
                phase=task.phase,
                command=running.command,
                problem=tr(ENDED_EARLY),
            )
        )
    streams.printed.seek(0)
    return streams.printed


class Streams:
    """Keeps what a command writes, and stops one that never ends."""

    def __init__(self, task: Task[Any]) -> None:
        self.task, self.context = task, task.context
        self.printed, self.log = io.BytesIO(), io.BytesIO()
        self.given = self.lines = 0  # bytes in, and lines out
        self.process: psutil.Process | None = None

    def run(self, chunks: Iterable[bytes], start: Start) -> Running:
        step = self.context.step
        environment = command_environment(step.program.environment)
        running = Running(step.commands[self.task.phase], environment, start)
        # Nothing has waited for it yet. Even so, Windows can't find a process that has ended.
        with suppress(psutil.NoSuchProcess):
            self.process = psutil.Process(running.process.pid)
        try:
            running.communicate(map(self._given, chunks), self._print, self._log, self._check)
        except BaseException:
            if self.process:
                end_family(self.process)
            raise
        return running

    def _given(self, chunk: bytes) -> bytes:
        self.given += len(chunk)
        return chunk

    def _print(self, chunk: bytes) -> None:
        self.printed.write(chunk)
        self.lines += chunk.count(b"\n")
        if self.lines > MOST_RECORDS + self.given:
            problem = tr(
                "It has printed over {limit:,} lines, far more than it was given.",
                limit=MOST_RECORDS,
            )
            raise CommandError(with_advice(problem))

    def _log(self, line: bytes) -> None:
        self.log.write(line)
        if self.log.tell() > MOST_LOG:
            problem = tr("It has written over {limit} MB to standard error.", limit=MOST_LOG // MB)
            raise CommandError(with_advice(problem))

    def _check(self) -> None:
        watchdog = self.context.watchdog
        if watchdog.is_due():
            if self.process and watchdog.room() < family_memory(self.process):
                raise CommandError(memory_message())
            self.context.reporter.refresh()

    def hand_on_log(self) -> None:
        """Count the counters' lines, and show the first of the others."""
        lines = (line.decode(errors="replace") for line in self.log.getvalue().splitlines())
        notes = [line for line in lines if not self.task.counters.report(line)]
        notes = [line for line in notes if not line.startswith("reporter:status:")]
        for line in notes[:MOST_SHOWN]:
            print(line, file=sys.stderr)
        if len(notes) > MOST_SHOWN:
            warn(
                tr(
                    "These are the first {shown:,} of {total:,} lines of standard error.",
                    shown=MOST_SHOWN,
                    total=len(notes),
                )
            )
