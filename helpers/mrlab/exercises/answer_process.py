"""Run a student's code in a process that can be stopped. It reports outputs, never a verdict."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any

from mrlab.errors import MrlabError
from mrlab.exercises.attempts import Attempt, Ending
from mrlab.exercises.pickling import pickled
from mrlab.host.child import (
    Child,
    ChildError,
    NotLoadedError,
    OutOfMemoryError,
    OutOfTimeError,
    Parent,
    child_process,
)
from mrlab.host.sandbox import Sandbox
from mrlab.messages import plural, tr

VARIABLES = {
    "PYTHONHASHSEED": "0",  # the order of a set is the same in the lab and in marking
    "MRLAB_PROGRESS": "0",
    "MPLBACKEND": "Agg",
}


class Event(Enum):
    """What the process can report."""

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
class AnswerProcess:
    """The process, as the judge sees it."""

    child: Child

    def allow(self, seconds: float) -> None:
        """Set the time, from now, after which the answer is stopped."""
        self.child.allow(seconds)

    def receive(self) -> tuple[Event, Any]:
        """The next event and its data."""
        try:
            event, data = self.child.receive()
        except ChildError as error:
            raise UnfinishedError(self._in_words(error)) from None
        return Event(event), data

    def next_attempt(self) -> Attempt:
        """The next of those given to `send_attempts`, with what was printed before it."""
        printed = ""
        try:
            event, data = self.receive()
            while event is Event.PRINTED:
                printed += data
                event, data = self.receive()
        except UnfinishedError as reason:
            return Attempt(error=str(reason), printed=printed, ending=Ending.UNFINISHED)
        output, error, complaint, ending, is_text = data
        return Attempt(output, error, complaint, printed, Ending(ending), is_text)

    def _in_words(self, error: ChildError) -> str:
        if isinstance(error, OutOfTimeError):
            return plural(
                round(self.child.seconds),
                "It was stopped after 1 second. Look for a loop that never ends.",
                "It was stopped after {count} seconds. Look for a loop that never ends.",
            )
        if isinstance(error, OutOfMemoryError):
            return tr(
                "It was stopped at {megabytes:,} MB of memory. Look for a loop that never ends.",
                megabytes=self.child.megabytes,
            )
        return tr("It ended Python before it had an answer.")


@contextmanager
def started(
    work: Work, megabytes: int, cwd: Path | None = None, sandbox: Sandbox | None = None
) -> Iterator[AnswerProcess]:
    """A process that does the work until the block ends."""
    try:
        copy = pickled(partial(_serve, work))
    except Exception as error:  # an object may raise anything as it is pickled
        raise _not_copied(error) from error
    with child_process(copy, VARIABLES, megabytes, cwd, sandbox) as child:
        try:
            child.wait_until_ready()
        except NotLoadedError as error:
            raise _not_copied(error) from None
        except ChildError:
            raise NotStartedError(tr("The process that runs an answer did not start.")) from None
        yield AnswerProcess(child)


def _not_copied(error: Exception) -> NotStartedError:
    return NotStartedError(tr("The answer can't be copied: {error}", error=error))


def _serve(work: Work, parent: Parent) -> None:
    work(lambda event, data: parent.send((event.value, data)))


def send_attempts(seen: Iterable[Attempt], send: Send) -> None:
    """Report each attempt, from inside the process."""
    for tried in seen:
        ending = tried.ending.value
        send(Event.TRIED, (tried.output, tried.error, tried.complaint, ending, tried.is_text))
