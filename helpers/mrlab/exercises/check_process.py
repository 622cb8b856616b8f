"""Try an answer in a process of its own, so that an endless one can't take the notebook with it."""

from collections.abc import Generator, Iterable, Sequence
from functools import partial
from typing import Any

from mrlab.errors import InputError
from mrlab.exercises.answer_process import (
    Candidate,
    Event,
    NotStartedError,
    Send,
    UnfinishedError,
    started,
)
from mrlab.exercises.attempts import Attempt, Ending, attempts
from mrlab.exercises.model import BaseCase, Case, Exercise
from mrlab.exercises.pickling import pickled
from mrlab.exercises.uses import globals_used
from mrlab.host.memory import MB, memory_limit
from mrlab.messages import tr
from mrlab.planning.jobfile import locate, stand_in

CALL_SECONDS, JOB_SECONDS, AUDIT_SECONDS = 10, 30, 120  # for each, in a check
MEGABYTES = 2000


def attempts_apart(
    exercise: Exercise, cases: Sequence[BaseCase], answer: Any
) -> Generator[Attempt, None, None]:
    """As `attempts`, within limits."""
    copy = stand_in(locate(answer)) if isinstance(answer, type) else answer
    work = partial(_try, exercise, cases, copy)
    limits = [JOB_SECONDS if isinstance(case, Case) else CALL_SECONDS for case in cases]
    try:
        with started(work, min(MEGABYTES, memory_limit() // MB // 2)) as candidate:
            for seconds in limits + [AUDIT_SECONDS] * len(exercise.audited):
                candidate.allow(seconds)
                yield next_attempt(candidate)
    except NotStartedError:
        _name_the_obstacle(answer)
        raise


def _name_the_obstacle(answer: Any) -> None:
    """The variable that only this process can have, such as a connection to a database."""
    used = globals_used(answer).items()
    for name, value in sorted(used, key=lambda item: callable(item[1])):  # helpers come last
        try:
            pickled(value)
        except Exception as error:  # an object may raise anything as it is pickled
            raise InputError(
                tr(
                    "A check runs your answer in another process, and {name} can't be copied "
                    "there: {error}. Create {name} inside the function that uses it.",
                    name=name,
                    error=error,
                )
            ) from None


def _try(exercise: Exercise, cases: Sequence[BaseCase], answer: Any, send: Send) -> None:
    send_attempts(attempts(exercise, cases, answer, partial(send, Event.PRINTED)), send)


def send_attempts(seen: Iterable[Attempt], send: Send) -> None:
    for tried in seen:
        ending = tried.ending.value
        send(Event.TRIED, (tried.output, tried.error, tried.complaint, ending, tried.is_text))


def next_attempt(candidate: Candidate) -> Attempt:
    printed = ""
    try:
        event, data = candidate.receive()
        while event is Event.PRINTED:
            printed += data
            event, data = candidate.receive()
    except UnfinishedError as reason:
        return Attempt(error=str(reason), printed=printed, ending=Ending.UNFINISHED)
    output, error, complaint, ending, is_text = data
    return Attempt(output, error, complaint, printed, Ending(ending), is_text)
