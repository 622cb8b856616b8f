"""The heat map of a matrix: any numbers by row and column, negative ones too."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh

from mrlab.charts.axes import (
    FONT,
    SLANTED,
    inches,
    label,
    name_axes,
    nothing,
    number,
    number_ticks,
    start,
)
from mrlab.charts.records import Weights, ranked
from mrlab.errors import InputError
from mrlab.messages import tr
from mrlab.trace.views.style import INK, as_typed, text_width

MOST_DRAWN = 500  # rows, and columns
MOST_NAMED = 40  # along a side; with more, only some have a label
MOST_WRITTEN = 12  # along a side, for each cell to show its number
LONGEST_NAME = 140  # points
INDEX = re.compile(r"0|[1-9][0-9]{0,17}")


def is_matrix(table: Weights) -> bool:
    """Whether the table is a general matrix, and not TF-IDF weights of words in documents."""
    values = [value for row in table.values() for value in row.values()]
    columns = {column for row in table.values() for column in row}
    return (
        min(values) < 0
        or all(isinstance(value, int) for value in values)
        or all(map(INDEX.fullmatch, columns))
        or 2 * len(columns & table.keys()) > len(table) > 1
    )


def rows_and_columns(table: Weights) -> tuple[list[str], list[str]]:
    """The names of the rows and of the columns, in the order in which to draw them."""
    columns: Counter[str] = Counter()
    for row in table.values():
        columns.update({column: abs(value) for column, value in row.items()})
    rows = {name: sum(map(abs, row.values())) for name, row in table.items()}
    return _in_order(rows), _in_order(columns)


def _in_order(totals: Mapping[str, float]) -> list[str]:
    """Names, heaviest first; or indexes, counting up through a sparse matrix's empty rows too."""
    if not all(map(INDEX.fullmatch, totals)):
        return [name for name, _ in ranked(totals)]
    indexes = sorted(map(int, totals))
    counted_from_start = indexes[0] <= 1 and indexes[-1] < 10 * len(indexes)  # not ids or years
    return list(map(str, range(indexes[0], indexes[-1] + 1) if counted_from_start else indexes))


def draw(table: Weights, rows: list[str], columns: list[str], ax: Axes | None) -> Axes:
    if max(len(rows), len(columns)) > MOST_DRAWN:
        raise InputError.tr(
            "A heat map draws at most {most} rows and {most} columns.", most=MOST_DRAWN
        )
    grid = np.array([[table.get(r, {}).get(c, np.nan) for c in columns] for r in rows], float)
    if np.isnan(grid).all():
        return nothing(ax, tr("Matrix"), tr("The chosen rows and columns have no entry."))
    written = max(grid.shape) <= MOST_WRITTEN
    ax = start(ax, _title(table, grid.shape), _size(rows, columns, written))
    mesh = _cells(ax, grid)
    bar = ax.figure.colorbar(mesh, ax=ax, pad=0.02, format=number_ticks())
    bar.set_label(tr("value"), size=FONT, **as_typed())
    if written:
        _write_values(ax, grid, mesh)
    _label_sides(ax, rows, columns)
    name_axes(
        ax, tr("column (grey: no entry)") if np.isnan(grid).any() else tr("column"), tr("row")
    )
    return ax


def _title(table: Weights, shape: tuple[int, ...]) -> str:
    height, width = map(len, rows_and_columns(table))
    shown, size = f"{shape[0]:,} × {shape[1]:,}", f"{height:,} × {width:,}"
    if shape[0] >= height and shape[1] >= width:
        return tr("Matrix, {size}", size=size)
    return tr("{shown} of a matrix of {size}", shown=shown, size=size)


def _size(rows: list[str], columns: list[str], written: bool) -> tuple[float, float]:
    across, down = (0.62, 0.4) if written else (0.26, 0.24)
    left, below = (min(inches(names), LONGEST_NAME / 72) for names in (rows, columns))
    width = 2 + left + across * min(len(columns), MOST_NAMED)
    return max(5, width), max(2.8, 1.2 + 0.7 * below + down * min(len(rows), MOST_NAMED))


def _cells(ax: Axes, grid: np.ndarray) -> QuadMesh:
    """Draw the cells. With negative values, 0 is white, and both signs are equally dark."""
    largest, signed = np.nanmax(abs(grid)) or 1, np.nanmin(grid) < 0
    scale: dict[str, Any] = {"vmin": -largest if signed else 0, "vmax": largest}
    edges = np.arange(grid.shape[1] + 1) - 0.5, np.arange(grid.shape[0] + 1) - 0.5
    lines: dict[str, Any] = {"edgecolors": "white", "lw": 1} if max(grid.shape) <= 60 else {}
    ax.set_facecolor("#d4d8de")  # darker than the white of 0
    ax.spines[:].set_visible(False)
    return ax.pcolormesh(*edges, grid, cmap="RdBu" if signed else "YlGnBu", **scale, **lines)


def _write_values(ax: Axes, grid: np.ndarray, mesh: QuadMesh) -> None:
    largest = mesh.get_clim()[1]
    for row, column in np.argwhere(~np.isnan(grid)):
        value = grid[row, column]
        text = number(value) if abs(value) < 1e6 else f"{value:.1e}"
        size = min(FONT - 1, 38 / text_width(text, 1))
        colour = "white" if abs(value) > 0.55 * largest else INK
        ax.text(column, row, text, size=size, color=colour, ha="center", va="center")


def _label_sides(ax: Axes, rows: list[str], columns: list[str]) -> None:
    for axis, names in ((ax.yaxis, rows), (ax.xaxis, columns)):
        places = range(0, len(names), -(-len(names) // MOST_NAMED))
        labels = [label(names[place], LONGEST_NAME) for place in places]
        style = SLANTED if axis is ax.xaxis and inches(labels) > 0.22 else {}
        axis.set_ticks(places, labels, **style, **as_typed())
    ax.tick_params(length=0)
    ax.set_ylim(len(rows) - 0.5, -0.5)
