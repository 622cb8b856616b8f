"""A task that is a command. Both engines run it with this code."""

from __future__ import annotations

import codecs
import os
import re
import shlex
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from mrlab.messages import deferred, tr
from mrlab.task.executables import CommandError, command_environment, command_line
from mrlab.task.failure import excerpt

CHUNK = 2**16
HADOOPS_BUFFER = 2**17  # so much input can stay unread before Hadoop notices
NOT_FOUND = (126, 127)  # a shell's exit statuses for a program that it can't start

EXIT_STATUS = deferred("It ended with the exit status {status}.")
NO_MATCH = deferred(
    "grep fails if it finds nothing. To allow it, set stream.non.zero.exit.is.failure=false."
)
FILTER_FAILED = deferred(
    "A pre-filter that fails may lose records. To go on anyway, end it with `|| true`."
)
SIGNAL = deferred("It was ended by the signal {signal}.")
ENDED_EARLY = deferred(
    "It ended before it had read all its input. Unless the input is small, Hadoop fails such a "
    "task with 'Broken pipe'. Read to the end: write `sed -n 1,10p` for `head`, or `continue` for "
    "`break`."
)
READ_NOTHING = deferred(
    "It read none of its input, which comes on standard input. A command that opens the input "
    "file itself reads all of it in every task, so lines count more than once. If it needs no "
    "input, let it read to the end first, as `sys.stdin.read()` does."
)
SILENT = deferred(
    "It has neither read nor printed anything for {seconds:g} s. Look for a loop that never ends. "
    "Does it need longer? Set mapreduce.task.timeout, in milliseconds."
)
NOT_TEXT = deferred(
    "Line {number} of what it printed is not UTF-8 text: {line}. Does it print in another "
    "encoding, or cut a character in two? Many commands, such as cut and tr, work on bytes."
)


@dataclass(frozen=True)
class Command:
    words: list[str]
    is_filter: bool = False  # mrjob's pre-filter, whose output the task's function reads
    may_fail: bool = False  # its exit status does not count
    text_only: bool = False  # mrjob's protocols may carry any bytes, and plain scripts may not
    patience: float = 0  # seconds that it may go without reading or printing. 0 is for ever

    def __str__(self) -> str:
        return self.words[-1] if self.is_filter else shlex.join(self.words)


class Running:
    """A command's process, and a thread for each of its three streams."""

    def __init__(
        self,
        command: Command,
        variables: dict[str, str],
        start: Callable[..., subprocess.Popen[bytes]] = subprocess.Popen,
    ) -> None:
        self.command, self.last_sign = command, time.monotonic()
        self.last_errors: deque[bytes] = deque(maxlen=12)
        self.problem: BaseException | None = None  # from one of the threads
        self.given = self.unread = 0  # bytes
        environment = command_environment(variables)
        line = command_line(command.words, environment)
        self.inlet, self.feeder = os.pipe()  # we keep both ends, to see what is left unread
        try:
            out = subprocess.PIPE
            self.process = start(line, stdin=self.inlet, stdout=out, stderr=out, env=environment)
        except OSError as error:
            os.close(self.inlet)
            os.close(self.feeder)
            raise CommandError.tr(
                "It could not be started: {reason}.", reason=error.strerror
            ) from None

    def communicate(
        self,
        chunks: Iterable[bytes],
        on_output: Callable[[bytes], object],
        on_error: Callable[[bytes], object],
    ) -> None:
        """Feed it, hand on what it prints, and call `check` now and then until it has ended."""
        self._start(self._feed, chunks)
        readers = [self._start(self._output, on_output), self._start(self._errors, on_error)]
        waiter = self._start(subprocess.Popen.wait, self.process)
        draining = self._start(self._drain, waiter)
        for thread in [*readers, draining]:
            while thread.is_alive():
                thread.join(0.05)
                self.check()
        self.check()
        self._check_ending()

    @property
    def ended_early(self) -> bool:
        return self.unread > 0 and not self.command.is_filter

    def _start(self, work: Callable[[Any], object], argument: Any) -> threading.Thread:
        def guarded() -> None:
            try:
                work(argument)
            except Exception as error:
                self.problem = error

        thread = threading.Thread(target=guarded, daemon=True)
        thread.start()
        return thread

    def _feed(self, chunks: Iterable[bytes]) -> None:
        with os.fdopen(self.feeder, "wb") as stream:
            for chunk in chunks:
                self.given += len(chunk)
                stream.write(chunk)
                self.last_sign = time.monotonic()

    def _drain(self, waiter: threading.Thread) -> None:
        waiter.join()
        with os.fdopen(self.inlet, "rb") as stream:
            self.unread = sum(map(len, self._read(stream.read1)))

    def _output(self, receiver: Callable[[bytes], object]) -> None:
        with self.process.stdout as stream:  # type: ignore[union-attr]
            chunks = self._read(stream.read1)  # type: ignore[union-attr]
            for chunk in _text(chunks) if self.command.text_only else chunks:
                receiver(chunk)

    def _errors(self, receiver: Callable[[bytes], object]) -> None:
        with self.process.stderr as stream:  # type: ignore[union-attr]
            for line in self._read(stream.readline):
                if not line.startswith(b"reporter:"):
                    self.last_errors.append(line[:300].rstrip())
                receiver(line)

    def _read(self, read: Callable[[int], bytes]) -> Iterator[bytes]:
        while chunk := read(CHUNK):
            self.last_sign = time.monotonic()
            yield chunk

    def check(self) -> None:
        """Raise an error if the command must be stopped."""
        if self.problem:
            raise self.problem
        if 0 < self.command.patience < time.monotonic() - self.last_sign:
            raise CommandError.tr(SILENT, seconds=self.command.patience)

    def _check_ending(self) -> None:
        command, status = self.command, self.process.returncode
        excused = command.may_fail and not (command.is_filter and status in NOT_FOUND)
        if status and not excused:
            raise CommandError("\n".join(self._explain(status)))
        if self.ended_early and self.unread == self.given and not status:
            raise CommandError.tr(READ_NOTHING)
        if self.ended_early and self.unread > HADOOPS_BUFFER:
            raise CommandError.tr(ENDED_EARLY)

    def _explain(self, status: int) -> Iterator[str]:
        yield tr(SIGNAL, signal=-status) if status < 0 else tr(EXIT_STATUS, status=status)
        for line in self.last_errors:  # a file's name is enough, and reads the same everywhere
            yield re.sub(r'File "[^"]*[/\\]', 'File "', line.decode(errors="replace"))
        if self.command.is_filter:
            yield tr(FILTER_FAILED)
        elif status == 1 and self.command.words[0].endswith("grep"):
            yield tr(NO_MATCH)
        if any(b"No such file" in line or b"No module named" in line for line in self.last_errors):
            yield tr("A task sees only the files sent with the job. Send more with files=.")


def _text(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same chunks, as long as they are UTF-8 with no NUL."""
    decoder, lines = codecs.getincrementaldecoder("utf-8")("surrogateescape"), 0

    def check(chunk: bytes) -> None:
        text = decoder.decode(chunk, final=not chunk)
        if found := re.search("[\0\udc80-\udcff]", text):
            number = text.count("\n", 0, found.start())
            line = excerpt(text.split("\n")[number].encode(errors="surrogateescape"))
            raise CommandError.tr(NOT_TEXT, number=lines + number + 1, line=line)

    for chunk in chunks:
        check(chunk)
        lines += chunk.count(b"\n")
        yield chunk
    check(b"")
