"""Watch what a task's code does besides its output: print, open files, or reread values."""

import io
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mrjob.job import MRJob

from mrlab.auditing.job_code import CodeLine
from mrlab.auditing.reruns.outcome import Printed
from mrlab.host.patching import swapped
from mrlab.planning.plan import Program
from mrlab.simulator.runtime.fastcodec import FastCodec


@dataclass
class Watch:
    """What one task did."""

    program: Program
    read: dict[Path, CodeLine | None] = field(default_factory=dict)  # outside the task's folder
    written: set[Path] = field(default_factory=set)
    read_again: CodeLine | None = None
    printed: Printed | None = None

    @contextmanager
    def task(self, values: bool) -> Iterator[None]:
        """A context in which the task is watched. With `values`, its reading of values is too."""
        # A task's open() ends in io.open, as pathlib's does.
        real_open, real_calls = io.open, FastCodec.decode_grouped

        def watched_open(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
            opened = real_open(file, mode, *args, **options)
            # To see a command's memory, the simulator opens a file in /proc for every process.
            if not (isinstance(file, int) or os.fsdecode(file).startswith("/proc/")):
                self._opened(Path(os.fsdecode(file)), mode)
            return opened

        def watched_calls(codec: FastCodec, run: Any) -> Iterator[tuple[Any, Any]]:
            return ((key, _Values(values, self)) for key, values in real_calls(codec, run))

        stdout = _Stdout(self)
        with (
            redirect_stdout(stdout),
            swapped(io, "open", watched_open),
            swapped(FastCodec, "decode_grouped", watched_calls) if values else nullcontext(),
        ):
            yield
        self.printed = self.printed and self.printed._replace(text=stdout.getvalue())

    def _opened(self, path: Path, mode: str) -> None:
        if not path.is_absolute() or path.is_relative_to(Path.cwd()):
            return
        if "r" not in mode:
            self.written.add(path)
        elif path not in self.written and path not in self.read:
            self.read[path] = self.line()

    def line(self) -> CodeLine | None:
        """The line of the job's own code that is running now."""
        folder = Path.cwd()
        for frame in reversed(traceback.extract_stack()):
            path = Path(frame.filename)
            if path == self.program.file.path or path.is_relative_to(folder):
                return CodeLine(path.name, frame.lineno or 0, frame.line or "")
        return None


class _Stdout(io.StringIO):
    """A standard output that notes which line of the job prints first."""

    def __init__(self, watch: Watch) -> None:
        super().__init__()
        self.watch = watch

    def write(self, text: str) -> int:
        if not self.watch.printed:
            owners = [frame.f_locals.get("self") for frame, _ in traceback.walk_stack(None)]
            in_a_method = any(isinstance(owner, MRJob) for owner in owners)
            line = self.watch.line()
            self.watch.printed = Printed("", line, outside=bool(line) and not in_a_method)
        return super().write(text)


class _Values:
    """An iterator of a key's values, which notes when a second reader finds them used up."""

    def __init__(self, values: Iterator[Any], watch: Watch) -> None:
        self.values, self.watch = values, watch
        self.last_reader: object = None

    def __iter__(self) -> "_Values":
        return self

    def __next__(self) -> Any:
        try:
            return next(self.values)
        except StopIteration:
            # The same helper, called from two places, is two readers.
            reader = [
                (each.f_code, each.f_lasti) for each, _ in traceback.walk_stack(sys._getframe(1))
            ]
            if self.last_reader not in (None, reader):
                self.watch.read_again = self.watch.read_again or self.watch.line()
            self.last_reader = reader
            raise
