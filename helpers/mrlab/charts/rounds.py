"""How an iteration settles, round by round."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullFormatter

from mrlab.charts import records
from mrlab.charts.axes import FONT, label, name_axes, nothing, number, number_ticks, start
from mrlab.errors import InputError
from mrlab.messages import plural, tr
from mrlab.result import Result, finished
from mrlab.runner.rounds import (
    CounterName,
    FinishedRounds,
    check_test,
    count,
    counter_names,
    own_counters,
    uncached,
)
from mrlab.task.failure import excerpt
from mrlab.trace.views.style import BLUE

LOG_SPAN = 100  # from this ratio of the largest change to the smallest, the scale is logarithmic


def convergence(result: Any, change: Any = None, *, ax: Axes | None = None) -> Axes:
    """The change in each round of `mrlab.iterate`'s result, or a list of one number a round.

    `change` is a counter, ("group", "name"), or a function from two rounds' results,
    (before, after), to a number. By default it is the counter that `until` named.
    """
    job = finished(result) if isinstance(result, Result) else None
    if isinstance(job, FinishedRounds):
        name, changes = _measured(job, _usual_counter(job) if change is None else change)
        title = _title(len(job.rounds), job.converged)
    elif isinstance(result, list | tuple | np.ndarray | pd.Series):
        name, changes = tr("change"), dict(enumerate(result, 1))
        title = _title(len(changes), None)
    else:
        raise InputError.tr(
            "This chart takes what mrlab.iterate() returned, or a list of numbers. "
            "This {type} is not that.",
            type=type(result).__name__,
        )
    for value in changes.values():
        if not records.is_number(value):
            raise InputError.tr(
                "The change in a round is a number, not {value}.", value=excerpt(value)
            )
    if not changes:
        return nothing(ax, tr("Convergence"), tr("There are no two rounds to compare."))
    return _draw(start(ax, title), changes, name)


def _title(rounds: int, converged: bool | None) -> str:
    if converged is None:
        return plural(rounds, "Change in {count} round", "Change over {count} rounds")
    if converged:
        return plural(rounds, "Converged in {count} round", "Converged in {count} rounds")
    return plural(rounds, "Not converged after {count} round", "Not converged after {count} rounds")


def _usual_counter(job: FinishedRounds) -> CounterName:
    own = own_counters(job)
    if not job.counter and len(own) != 1:
        raise InputError.tr(
            "No counter stopped this iteration, so say what to draw: change is a counter, or a "
            "function of (before, after) that returns a number. "
            "The job's counters are {counters}.",
            counters=own,
        )
    return job.counter or own[0]


def _measured(job: FinishedRounds, change: Any) -> tuple[str, dict[int, Any]]:
    """What is measured, and its value by round."""
    check_test("change", change)
    if callable(change):
        successive = pairwise(map(uncached, job.rounds))
        return tr("change"), {n: change(*results) for n, results in enumerate(successive, 2)}
    if tuple(change) not in [job.counter, *counter_names(job)]:
        raise InputError.tr(
            "No round reported the counter {counter}. The job's counters are {counters}.",
            counter=tuple(change),
            counters=own_counters(job),
        )
    return ": ".join(change), {n: count(each, change) for n, each in enumerate(job.rounds, 1)}


def _draw(ax: Axes, changes: dict[int, float], name: str) -> Axes:
    rounds, values = list(changes), list(map(float, changes.values()))
    size = 6 if len(rounds) <= 40 else 3
    ax.plot(rounds, values, "o-", color=BLUE, markersize=size, clip_on=False)
    logarithmic = _scale(ax, values)
    ax.set_xlim(0.5, rounds[-1] + 0.5)
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    ax.yaxis.set_major_formatter(number_ticks())
    ax.yaxis.set_minor_formatter(NullFormatter())
    place: dict[str, Any] = {"xytext": (7, 5), "textcoords": "offset points"}
    ax.annotate(number(values[-1]), (rounds[-1], values[-1]), size=FONT, **place)
    ax.grid(alpha=0.3)
    name = label(name, 180)
    across = tr("Round").lower()  # the heading, not the unit, which Chinese names otherwise
    name_axes(ax, across, tr("{name} (log scale)", name=name) if logarithmic else name)
    return ax


def _scale(ax: Axes, values: list[float]) -> bool:
    """Set the y axis, and return whether it is logarithmic.

    On a log scale, a change that shrinks by the same factor each round is a straight line.
    """
    least = min((value for value in values if value > 0), default=0)
    logarithmic = min(values) >= 0 and max(values) >= LOG_SPAN * least > 0
    if logarithmic and min(values) > 0:
        ax.set_yscale("log")
        return True
    if logarithmic:  # with a place for 0
        ax.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(least)), linscale=0.6)
    else:
        whole = all(value.is_integer() for value in values)
        ax.yaxis.set_major_locator(MaxNLocator(6, integer=whole, steps=[1, 2, 5, 10]))
    if min(values) >= 0:
        ax.set_ylim(0, max(values) * (2 if logarithmic else 1.1) or 1)
    return logarithmic
