"""What an iteration returns: one result, whose steps are grouped into rounds."""

import inspect
from dataclasses import dataclass, replace
from typing import Any

from mrlab.errors import InputError
from mrlab.messages import plural, tr
from mrlab.result import Result
from mrlab.result.finished import FRAMEWORK, FinishedJob

CounterName = tuple[str, str]  # its group, and its name in the group
HADOOP_GROUPS = (
    FRAMEWORK,
    "File Input Format Counters",
    "File Output Format Counters",
    "File System Counters",
    "Job Counters",
    "Shuffle Errors",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class FinishedRounds(FinishedJob):
    """A finished iteration. `steps` holds the steps of all its rounds, in order."""

    rounds: list[FinishedJob]
    counter: CounterName | None  # the one that was to stop the iteration
    converged: bool | None  # None: there was no test, only a number of rounds

    def summary(self) -> str:
        return tr("{summary}. {ending}", summary=self.rounds[-1].summary(), ending=self.ending())

    def ending(self) -> str:
        rounds = len(self.rounds)
        if self.converged is None:
            return plural(
                rounds, "The iteration ran {count} round.", "The iteration ran {count} rounds."
            )
        if self.converged:
            return plural(
                rounds,
                "The iteration converged in {count} round.",
                "The iteration converged in {count} rounds.",
            )
        return plural(
            rounds,
            "The iteration stopped at the limit of {count} round, and has not converged.",
            "The iteration stopped at the limit of {count} rounds, and has not converged.",
        )


class IteratedResult(Result):
    """A finished iteration. `parts`, `pairs` and `counters` are those of its very last step."""

    def __init__(self, job: FinishedRounds) -> None:
        super().__init__(job)
        self.rounds = [Result(each) for each in job.rounds]
        self.converged = bool(job.converged)


def uncached(done: FinishedJob) -> Result:
    """A result with the same bytes, whose decoded pairs and fetched parts are freed with it."""
    return Result(replace(done, steps=[replace(step) for step in done.steps]))


def check_test(name: str, test: Any) -> None:
    """Refuse a test that neither names a counter nor takes two results."""
    if isinstance(test, tuple | list) and [type(part) for part in test] == [str, str]:
        return
    try:
        inspect.signature(test).bind("before", "after")
    except (TypeError, ValueError):
        raise InputError.tr(
            '{name} is a counter, such as ("graph", "changed"), or a function that takes the '
            "results of two rounds: (before, after).",
            name=name,
        ) from None


def count(done: FinishedJob, counter: CounterName) -> int:
    """A counter's sum over the steps of a round. It is 0 if no task reported it."""
    group, name = counter
    return sum(step.counters.get(group, {}).get(name, 0) for step in done.steps)


def counter_names(done: FinishedJob) -> list[CounterName]:
    groups = (group for step in done.steps for group in step.counters.items())
    return sorted({(group, name) for group, names in groups for name in names})


def own_counters(done: FinishedJob) -> list[CounterName]:
    """The names of the counters that the job's own code reported."""
    return [name for name in counter_names(done) if name[0].strip() not in HADOOP_GROUPS]
