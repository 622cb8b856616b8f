"""The chart of skew: how evenly the shuffle divided the records among the reducers."""

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from mrlab.charts.axes import (
    FONT,
    label,
    legend_above,
    name_axes,
    nothing,
    number_ticks,
    start,
)
from mrlab.errors import InputError
from mrlab.messages import tr
from mrlab.result import Result, finished
from mrlab.trace.model import Recording, show
from mrlab.trace.views.captions import caveats
from mrlab.trace.views.style import BLUE, GREY, ORANGE, as_typed
from mrlab.trace.views.trace import step_traces

MOST_NAMED = 24  # reducers, for each bar to have its numbers


def reducer_skew(result: Result, step: int | None = None, *, ax: Axes | None = None) -> Axes:
    """The records that each reducer read, and how many had its commonest key.

    `step` is an index into `result.steps`; by default, the first step with the most reducers.
    """
    recording = _recording(result, step)
    loads = [box.total for box in recording.stages.get("shuffle", [])]
    if not any(loads):
        reason = (
            tr("No record reached a reducer.") if loads else tr("A map-only step has no reducers.")
        )
        return nothing(ax, tr("Reducer load"), reason)
    mean, reducers = sum(loads) / len(loads), range(len(loads))
    title = tr("The busiest reducer reads {ratio:.2f} times the mean", ratio=max(loads) / mean)
    ax = start(ax, title, (7.5, 1.9 + 0.36 * min(len(loads), MOST_NAMED)))
    busiest = [recording.busiest.get(reducer, (None, 0)) for reducer in reducers]
    whole = ax.barh(reducers, loads, 0.72, color=BLUE, label=tr("other keys"))
    ax.barh(
        reducers, [count for _, count in busiest], 0.72, color=ORANGE, label=tr("commonest key")
    )
    ax.axvline(mean, color=GREY, linestyle="--", linewidth=1.2, label=tr("mean"), zorder=0.5)
    if len(loads) <= MOST_NAMED:
        texts = [
            f"{load:,}" + f"  ({label(show(key), 80)}: {count:,})" * bool(load)
            for load, (key, count) in zip(loads, busiest, strict=True)
        ]
        backing = {"facecolor": ax.get_facecolor(), "linewidth": 0, "pad": 1}
        ax.bar_label(whole, texts, padding=5, size=FONT - 1, bbox=backing, **as_typed())
        ax.set_yticks(reducers)
    ax.set(xlim=(0, max(loads) * 1.5), ylim=(len(loads) - 0.4, -0.6))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(number_ticks())
    legend_above(ax)
    name_axes(ax, _measure(recording, finished(result).cluster), tr("reducer"))
    return ax


def _measure(recording: Recording, cluster: str | None) -> str:
    if caveats(recording, cluster):
        return tr("records read in {step}, in the simulator's replay", step=recording.step)
    return tr("records read in {step}", step=recording.step)


def _recording(result: Result, step: int | None) -> Recording:
    if not isinstance(result, Result):
        raise InputError.tr(
            "This chart takes what mrlab.run() returned, not a {type}.", type=type(result).__name__
        )
    reducers = [each.step.reducers for each in finished(result).steps]
    if step is None:
        step = reducers.index(max(reducers))
    if step not in range(-len(reducers), len(reducers)):
        raise InputError.tr(
            "step is an index into result.steps, from 0 to {last}.", last=len(reducers) - 1
        )
    return step_traces(result.trace)[step].recording
