"""The chart of points in clusters, and of the clusters' centres."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mrlab.charts import records
from mrlab.charts.axes import FONT, label, name_axes, nothing, start
from mrlab.errors import InputError
from mrlab.messages import plural, tr
from mrlab.runner.rounds import IteratedResult
from mrlab.task.failure import excerpt
from mrlab.trace.views.style import INK, as_typed, key_colour, paler

MOST_CLUSTERS, MOST_POINTS = 20, 20_000
MARKERS = "os^Dv"  # so that colour is not the only sign of a cluster
Centres = dict[str, np.ndarray]


def clusters(
    points: Any, centres: Any = None, columns: Any = (0, 1), *, ax: Axes | None = None
) -> Axes:
    """Points, coloured by cluster, and a cross at each centre.

    `points` holds (cluster, point) pairs, or bare points, which go to their nearest centre.
    `centres` holds (cluster, centre) pairs. From `mrlab.iterate`, it also gives their paths.
    `columns` are the two coordinates to draw.
    """
    names, table = _points(points)
    if not len(table):
        return nothing(ax, tr("Clusters"))
    shown, headings = _columns(points, columns, table.shape[1])
    rounds = centres.rounds if isinstance(centres, IteratedResult) else [centres]
    paths = [{} if each is None else _centres(each, table.shape[1]) for each in rounds]
    order = sorted({*(names or []), *paths[-1]}, key=lambda name: (len(name), name))
    if len(order) > MOST_CLUSTERS:
        raise InputError.tr(
            "The chart tells {most} clusters apart, not {clusters:,}.",
            most=MOST_CLUSTERS,
            clusters=len(order),
        )
    members = np.array(names or _nearest(table, paths[-1]), object)
    ax = start(ax, _title(len(table), len(order)), (7.5, max(4.8, 0.27 * len(order))))
    drawn = _sample(len(table))
    for number, name in enumerate(order or [""]):
        legend = f"{label(name, 130)} ({np.sum(members == name):,})"
        _draw_points(ax, table[drawn & (members == name)][:, shown], number, legend, len(table))
        if name in paths[-1]:
            _draw_centre(
                ax, np.array([each[name][shown] for each in paths if name in each]), number
            )
    if order:
        _legend(ax)
    name_axes(ax, *headings)
    return ax


def _points(points: Any) -> tuple[list[str] | None, np.ndarray]:
    """Each point's cluster, if it is given, and a row of coordinates for each point."""
    if isinstance(points, pd.DataFrame | np.ndarray):
        points = np.asarray(points).tolist()
    if isinstance(points, list | tuple) and not (points and _is_named(points[0])):
        return None, _table(points)
    pairs = records.pairs_of(points)
    return [records.text(name) for name, _ in pairs], _table([point for _, point in pairs])


def _is_named(row: Any) -> bool:
    return records.is_pair(row) and isinstance(row[1], list | tuple | np.ndarray)


def _table(points: Any) -> np.ndarray:
    for point in points:
        is_row = isinstance(point, list | tuple) or np.ndim(point) == 1
        if not (is_row and len(point) > 1 and all(map(records.is_number, point))):
            raise InputError.tr(
                "A point is a list of two or more numbers, with none missing, but one is {point}.",
                point=excerpt(point),
            )
        if len(point) != len(points[0]):
            raise InputError.tr(
                "{point} and {other} differ in length.",
                point=excerpt(point),
                other=excerpt(points[0]),
            )
    return np.array(points, float)


def _centres(centres: Any, width: int) -> Centres:
    names, table = _points(centres)
    if len(table) and table.shape[1] != width:
        raise InputError.tr(
            "A point has {width} coordinates, but a centre has {other}.",
            width=width,
            other=table.shape[1],
        )
    return dict(zip(names or map(str, range(len(table))), table, strict=True))


def _columns(points: Any, columns: Any, width: int) -> tuple[list[int], list[str]]:
    """The two columns to draw: their indexes in a point, and their headings."""
    framed = isinstance(points, pd.DataFrame) and points.shape[1] == width
    framed = framed and not _is_named(list(points.iloc[0]))
    names = list(points.columns) if framed else [f"coordinate {n}" for n in range(width)]
    if not (records.is_pair(columns) and all(c in [*names, *range(width)] for c in columns)):
        raise InputError.tr(
            "columns is two numbers from 0 to {last}, or two names of a DataFrame's "
            "columns, not {columns!r}.",
            last=width - 1,
            columns=columns,
        )
    places = [names.index(column) if column in names else int(column) for column in columns]
    headings = [names[n] if framed else tr("coordinate {number}", number=n) for n in places]
    return places, [label(str(heading), 300) for heading in headings]


def _nearest(table: np.ndarray, centres: Centres) -> list[str]:
    """Each point's nearest centre by all its coordinates, as in k-means, not only those drawn."""
    if not centres:
        return [""] * len(table)
    names = list(centres)
    distances = [((table - centre) ** 2).sum(axis=1) for centre in centres.values()]
    return [names[index] for index in np.argmin(distances, axis=0)]


def _sample(count: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(count) < MOST_POINTS


def _title(points: int, groups: int) -> str:
    if points > MOST_POINTS:
        return tr("A sample of {shown:,} of {total:,} points", shown=MOST_POINTS, total=points)
    # Not "{count} points", which a translator could not tell from the points of a mark.
    title = plural(points, "{dots:,} point", "{dots:,} points", dots=points)
    if not groups:
        return title
    return plural(
        groups, "{points} in {count} cluster", "{points} in {count} clusters", points=title
    )


def _draw_points(ax: Axes, points: np.ndarray, number: int, legend: str, total: int) -> None:
    area = 44 if total < 50 else 20 if total < 2000 else 5
    style: dict[str, Any] = {"color": key_colour(number), "alpha": 0.65, "linewidths": 0}
    x, y = points.T
    ax.scatter(x, y, area, marker=MARKERS[number % len(MARKERS)], label=legend, **style)


def _draw_centre(ax: Axes, path: np.ndarray, number: int) -> None:
    if len(path) > 1:
        ax.plot(*path.T, ".-", color=INK, linewidth=1, markersize=5, label=tr("after each round"))
    fill = paler(key_colour(number), 0.3)
    ax.plot(*path[-1], "X", ms=14, mfc=fill, mec=INK, mew=1.4, zorder=3, label=tr("centre"))


def _legend(ax: Axes) -> None:
    """Put the legend beside the data, where it covers no point."""
    marks = {str(line.get_label()): line for line in reversed(ax.lines)}
    handles = [*ax.collections, *marks.values()]
    legend = ax.legend(
        handles,
        [""] * len(handles),  # matplotlib would leave out a name that starts with _
        frameon=False,
        fontsize=FONT - 1,
        loc="upper left",
        bbox_to_anchor=(1, 1),
    )
    for text, handle in zip(legend.get_texts(), handles, strict=True):
        text.set(text=handle.get_label(), **as_typed())
