"""When and where Hadoop ran each attempt at a task."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from mrlab.charts.axes import FONT, label_rows, legend_above, name_axes, nothing, start
from mrlab.errors import InputError
from mrlab.hadoop.tables import ATTEMPT_COLUMNS, attempts
from mrlab.messages import deferred, plural, tr
from mrlab.result import Result
from mrlab.trace.views.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PANEL,
    RED,
    as_typed,
    paler,
    text_width,
)

COLOURS = {"master": GREY, "map": BLUE, "shuffle": ORANGE, "reduce": GREEN}
MARKS: dict[str, dict[str, Any]] = {
    "failed": {"marker": "X", "color": RED, "markersize": 10, "markeredgecolor": "white"},
    "killed": {"marker": "s", "color": INK, "markersize": 7, "markeredgecolor": "white"},
    "speculative": {"marker": "*", "color": "white", "markersize": 13, "markeredgecolor": INK},
}
NAMES = {
    "master": deferred("master"),
    "map": deferred("map"),
    "shuffle": deferred("shuffle"),
    "reduce": deferred("reduce"),
    "failed": deferred("failed"),
    "killed": deferred("killed"),
    "speculative": deferred("speculative"),
}
WIDTH, LANE = 9, 0.32  # inches


def timeline(result: Result | pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Each attempt of a run on Hadoop as a bar, on the node that ran it.

    It also takes the table of `mrlab.hadoop.attempts`, or some of its rows.
    """
    table = _table(result)
    if table.empty:
        return nothing(ax, tr("Task attempts"), tr("The table has no attempts."))
    nodes: dict[Any, list[list[Any]]] = {node: _lanes(rows) for node, rows in table.groupby("node")}
    height = sum(len(lanes) + 0.5 for lanes in nodes.values())
    ax = start(ax, _title(table), (WIDTH, 1.7 + LANE * height))
    top, middles, seconds = 0.0, [], max(table["end"].max() * 1.03, 1)
    for lanes in nodes.values():
        ax.axhspan(top - 0.6, top + len(lanes) - 0.4, color=PANEL, linewidth=0, zorder=0)
        for y, lane in enumerate(lanes):
            for attempt in lane:
                _draw(ax, attempt, top + y, seconds)
        middles.append(top + (len(lanes) - 1) / 2)
        top += len(lanes) + 0.5
    label_rows(ax, [tr("node {number}", number=node) for node in nodes], middles)
    ax.set(xlim=(0, seconds), ylim=(top - 0.7, -0.7))
    name_axes(ax, tr("seconds since the job was submitted"), "")
    _legend(ax, table)
    return ax


def _table(result: object) -> pd.DataFrame:
    if isinstance(result, Result):
        return attempts(result)
    if not (isinstance(result, pd.DataFrame) and set(ATTEMPT_COLUMNS) <= set(result.columns)):
        raise InputError.tr(
            'This chart takes a result of engine="hadoop", or the table of '
            "mrlab.hadoop.attempts() with all its columns."
        )
    return result


def _title(table: pd.DataFrame) -> str:
    tasks = table[table["kind"] != "master"]
    count = len(tasks.drop_duplicates(["step", "kind", "task"]))
    made = plural(len(tasks), "{count} attempt", "{count} attempts")
    return plural(
        count, "{count} task took {attempts}", "{count} tasks took {attempts}", attempts=made
    )


def _lanes(attempts: pd.DataFrame) -> list[list[Any]]:
    """A node's attempts in lanes, so that none overlap. The masters have the first lane."""
    masters: list[Any] = []
    lanes: list[list[Any]] = []
    for attempt in attempts.sort_values("start").itertuples():
        free = [lane for lane in lanes if lane[-1].end <= attempt.start]
        if attempt.kind == "master":
            masters.append(attempt)
        elif free:
            free[0].append(attempt)
        else:
            lanes.append([attempt])
    return [masters, *lanes] if masters else lanes


def _phases(attempt: Any) -> Iterator[tuple[str, float, float]]:
    if attempt.kind != "reduce":
        yield attempt.kind, attempt.start, attempt.end
    elif pd.isna(attempt.shuffled):
        yield "reduce", attempt.start, attempt.end
    else:
        yield "shuffle", attempt.start, attempt.shuffled
        yield "reduce", attempt.shuffled, attempt.end


def _draw(ax: Axes, attempt: Any, y: float, seconds: float) -> None:
    wasted = attempt.state != "succeeded"
    for phase, begin, end in _phases(attempt):
        colour = paler(COLOURS[phase], 0.6 * wasted)
        ax.barh(y, end - begin, 0.8, begin, color=colour, edgecolor="white", linewidth=0.8)
    if attempt.state in MARKS:
        ax.plot(attempt.end, y, **MARKS[attempt.state])
    if attempt.speculative:
        ax.plot(attempt.start, y, **MARKS["speculative"])
    name = tr("master") if attempt.kind == "master" else f"{attempt.kind[0]}{attempt.task}"
    room = (attempt.end - attempt.start) / seconds * ax.bbox.width / ax.figure.dpi * 72
    if text_width(name, FONT - 2) + (14 if wasted or attempt.speculative else 2) < room:
        ink = INK if wasted or attempt.kind == "reduce" else "white"
        middle = (attempt.start + attempt.end) / 2
        ax.text(middle, y, name, size=FONT - 2, color=ink, ha="center", va="center", **as_typed())


def _legend(ax: Axes, table: pd.DataFrame) -> None:
    phases = {phase for attempt in table.itertuples() for phase, _, _ in _phases(attempt)}
    marks = {*table["state"], *(["speculative"] if table["speculative"].any() else [])}
    handles: list[Any] = [
        Patch(color=c, label=tr(NAMES[name])) for name, c in COLOURS.items() if name in phases
    ]
    for name in filter(marks.__contains__, MARKS):
        handles += ax.plot([], [], linestyle="none", label=tr(NAMES[name]), **MARKS[name])
    legend_above(ax, handles)
