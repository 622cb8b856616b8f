"""Try an answer for `check`, with limits, so that an endless one can't stop the notebook."""

from collections.abc import Generator, Sequence
from functools import partial
from typing import Any

from mrlab.errors import InputError
from mrlab.exercises.answer_process import (
    Event,
    NotStartedError,
    Send,
    send_attempts,
    started,
)
from mrlab.exercises.attempts import Attempt, attempts
from mrlab.exercises.dependencies import globals_used
from mrlab.exercises.model import BaseCase, Case, Exercise
from mrlab.exercises.pickling import pickled
from mrlab.host.memory import MB, memory_limit
from mrlab.messages import tr
from mrlab.planning.jobfile import locate, stand_in

CALL_SECONDS, JOB_SECONDS, AUDIT_SECONDS = 10, 30, 120  # for each, in a check
MEGABYTES = 2000


def limited_attempts(
    exercise: Exercise, cases: Sequence[BaseCase], answer: Any
) -> Generator[Attempt, None, None]:
    """What `attempts` gives, from a process of its own with limits of time and memory."""
    copy = stand_in(locate(answer)) if isinstance(answer, type) else answer
    work = partial(_try, exercise, cases, copy)
    limits = [JOB_SECONDS if isinstance(case, Case) else CALL_SECONDS for case in cases]
    try:
        with started(work, min(MEGABYTES, memory_limit() // MB // 2)) as process:
            for seconds in limits + [AUDIT_SECONDS] * len(exercise.audited):
                process.allow(seconds)
                yield process.next_attempt()
    except NotStartedError:
        _name_the_obstacle(answer)
        raise


def _name_the_obstacle(answer: Any) -> None:
    """Raise an error that names the variable that can't be copied, such as a connection."""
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
