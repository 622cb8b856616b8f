"""`mrlab.iterate`: run a job again and again, each round on what the last one wrote."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from mrlab.errors import InputError, MrlabError, warn
from mrlab.host.progress import progress_bar
from mrlab.messages import tr
from mrlab.planning.request import OPTIONS, Request, takes
from mrlab.result import Result
from mrlab.result.finished import FinishedJob
from mrlab.runner import run_job
from mrlab.runner.engines import opened
from mrlab.runner.rounds import (
    CounterName,
    FinishedRounds,
    IteratedResult,
    check_test,
    count,
    counter_names,
    own_counters,
    uncached,
)
from mrlab.runner.sidefiles import side_files

Until = CounterName | Callable[[Result, Result], Any] | None


class _Unstated(int):
    """A default that can be told from the same number, when the user gives it."""


ROUNDS = _Unstated(20)


@takes(OPTIONS)
def iterate(
    job: Any,
    inputs: Any,
    *,
    until: Until = None,
    rounds: int = ROUNDS,
    side_file: str | None = None,
    args: Sequence[Any] | Callable[[Result | None], Sequence[Any]] = (),
    request: Request,
) -> IteratedResult:
    """Run a job in rounds. Each round's output is the next round's input.

    until      ("group", "name"): stop after a round in which this counter is 0. Or a function
               of two rounds' results, (before, after): stop when it returns True
    rounds     the most rounds to run. With no `until`, all of them are run. If `until` is not
               met within the default, that is an error
    side_file  a name in `files`. The input then stays, and each round's output replaces this file
    args       the job's options, or a function that makes them from the result of the round
               before. For the first round, it is given None

    The rest is as in `mrlab.run`. The result also has `.rounds` and `.converged`.
    """
    _check(until, rounds, side_file, request)
    done: list[FinishedJob] = []
    converged = False
    progress = progress_bar(tr("Rounds"), rounds, unit=tr("round"))
    with opened(request) as space, progress as bar:
        while len(done) < rounds and not converged:
            words = args(uncached(done[-1]) if done else None) if callable(args) else args
            request = replace(request, args=words)
            with _naming_round(len(done) + 1):
                done.append(run_job(job, inputs, request, space))
            _share_side_files(done[0], done[-1])
            converged = _is_met(until, done)
            if side_file is None:
                inputs = uncached(done[-1])
            else:
                inputs = done[0].steps[0].inputs  # as the first round read them
                files = {**side_files(request.files), side_file: uncached(done[-1])}
                request = replace(request, files=files)
            bar.update()
        if until is not None and not converged and rounds is ROUNDS:
            raise _not_converged()  # before `output` is written
    return _result(done, until, converged)


def _check(until: Until, rounds: int, side_file: str | None, request: Request) -> None:
    if until is not None:
        check_test("until", until)
    if not hasattr(rounds, "__index__") or rounds < 1:
        raise InputError.tr("rounds is a whole number from 1 up, not {rounds!r}.", rounds=rounds)
    if side_file is not None and side_file not in list(side_files(request.files)):
        raise InputError.tr(
            "side_file is one of the names in files, and {side_file!r} is not. Give the first "
            'round\'s file there, as in side_file="centres.txt", files={{"centres.txt": '
            "mrlab.lines(...)}}.",
            side_file=side_file,
        )


def _not_converged() -> InputError:
    return InputError.tr(
        "The iteration has not converged in {rounds} rounds, which is the default limit. "
        "Allow more, as in rounds=100. To take the result of round {rounds} as it is, give "
        "rounds={rounds}.",
        rounds=ROUNDS,
    )


@contextmanager
def _naming_round(number: int) -> Iterator[None]:
    """Add the round to an error, since a job that worked once mostly fails on its own output."""
    try:
        yield
    except MrlabError as error:
        if number > 1:
            place = tr(
                "Round {number} failed. It was given the output of round {previous}.",
                number=number,
                previous=number - 1,
            )
            error.args = (f"{place}\n{error}",)
        raise


def _share_side_files(first: FinishedJob, latest: FinishedJob) -> None:
    """Keep one copy of each side file that has not changed, since each round reads them again."""
    kept, read = (each.steps[0].step.program.side_files for each in (first, latest))
    read.update({name: data for name, data in kept.items() if read.get(name) == data})


def _is_met(until: Until, done: list[FinishedJob]) -> bool:
    if until is None:
        return False
    if callable(until):
        return len(done) > 1 and _verdict(until(uncached(done[-2]), uncached(done[-1])))
    if len(done) == 1 and tuple(until) not in counter_names(done[0]):
        call = f"self.increment_counter({until[0]!r}, {until[1]!r}, 0)"
        raise InputError.tr(
            "The first round did not report the counter {counter}. The job reported "
            "{reported}. Check its spelling, and the input. If round 1 may have nothing to "
            "count, call {call} in mapper_init.",
            counter=tuple(until),
            reported=own_counters(done[0]),
            call=call,
        )
    return count(done[-1], until) == 0


def _verdict(answer: Any) -> bool:
    """The answer of `until`, which must be a bool: a distance would pass for True."""
    import numpy as np

    if not isinstance(answer, bool | np.bool):
        raise InputError.tr(
            "The function until returns True to stop or False to go on, not {answer!r:.60}.",
            answer=answer,
        )
    return bool(answer)


def _result(done: list[FinishedJob], until: Until, converged: bool) -> IteratedResult:
    job = FinishedRounds(
        [step for each in done for step in each.steps],
        done[-1].cluster,
        done[-1].table,
        rounds=done,
        counter=None if until is None or callable(until) else (until[0], until[1]),
        converged=None if until is None else converged,
    )
    if job.converged is False:
        warn(job.ending())
    return IteratedResult(job)
