"""The axes that every chart starts from, and the bars that several share."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from mrlab.errors import InputError
from mrlab.messages import tr
from mrlab.trace.views.style import (
    BLUE,
    as_typed,
    fit,
    font_families,
    heading_weight,
    png,
    text_width,
)

FONT = 11
LONGEST_LABEL = 560  # points: about a hundred letters
SLANTED: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}


class Chart(Axes):
    """Axes that show their figure as a cell's last value, in place of a line of text."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        figure = self.get_figure(root=True)
        assert figure is not None
        plt.close(figure)  # or the notebook would show it again when the cell ends
        return png(figure)

    def __repr__(self) -> str:
        return tr("<Chart: {title}>", title=self.get_title())


def start(ax: Axes | None, title: str, size: tuple[float, float] = (7, 4.2)) -> Axes:
    """The axes of a chart, titled and styled: `ax`, or those of a new figure."""
    if ax is None:
        ax = plt.figure(figsize=size, layout="constrained").add_subplot(axes_class=Chart)
    checked(ax).set_title(
        label(title, 380),
        loc="center",
        size=FONT + 2,
        weight=heading_weight(),
        pad=10,
        **as_typed(),
    )
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=FONT)
    ax.set_axisbelow(True)
    return ax


def checked(ax: object) -> Axes:
    if not isinstance(ax, Axes):
        raise InputError.tr("ax is one matplotlib Axes, not a {type}.", type=type(ax).__name__)
    return ax


def nothing(ax: Axes | None, title: str, reason: str = "") -> Axes:
    """Axes that show a message, for a result with nothing to draw."""
    ax = start(ax, title, (7, 1.6))
    reason = reason or tr("The result has no records. Did the mapper yield anything?")
    message = tr("Nothing to draw.\n{reason}", reason=reason)
    ax.text(
        0.5, 0.5, message, size=FONT, ha="center", va="center", transform=ax.transAxes, **as_typed()
    )
    ax.set_axis_off()
    return ax


def name_axes(ax: Axes, x: str, y: str) -> None:
    ax.set_xlabel(x, size=FONT, **as_typed())
    ax.set_ylabel(y, size=FONT, **as_typed())


def legend_above(ax: Axes, handles: Sequence[Artist] | None = None) -> None:
    """Put the legend between the title and the data, where it can cover neither."""
    ax.legend(
        handles=handles,
        frameon=False,
        prop=legend_font(FONT - 1),
        ncols=len(handles) if handles else 3,
        columnspacing=1.2 if handles else None,
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        borderaxespad=0,
    )
    ax.set_title(ax.get_title(), loc="center", size=FONT + 2, weight=heading_weight(), pad=28)


def legend_font(size: float) -> dict[str, Any]:
    return {"family": font_families(), "size": size}


def label(text: str, room: float = LONGEST_LABEL) -> str:
    """The text on one line, cut short to fit `room` points."""
    return fit(text, room, FONT)


def inches(labels: Sequence[str]) -> float:
    """The width of the longest label."""
    return max(text_width(label(text), FONT) for text in labels) / 72


def label_rows(ax: Axes, labels: Sequence[str], places: Sequence[float] = ()) -> None:
    """Name the rows along the y axis, with the first at the top."""
    ax.set_yticks(places or range(len(labels)), [label(text) for text in labels], **as_typed())
    ax.set_ylim(len(labels) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)


def number(value: float) -> str:
    return f"{value:,.0f}" if value == int(value) or abs(value) >= 1000 else f"{value:.3g}"


def number_ticks() -> FuncFormatter:
    return FuncFormatter(lambda value, _: number(value))


def bars(ax: Axes | None, title: str, rows: Sequence[tuple[str, float]], x: str, y: str) -> Axes:
    """A horizontal bar for each (label, value), with its number beside it."""
    labels, values = [row[0] for row in rows], [row[1] for row in rows]
    ax = start(ax, title, (6.2 + inches(labels), min(40, 1.2 + 0.26 * len(rows))))
    drawn = ax.barh(range(len(rows)), list(map(float, values)), height=0.72, color=BLUE)
    ax.bar_label(drawn, list(map(number, values)), padding=4, size=FONT - 1)
    label_rows(ax, labels)
    ax.margins(x=0.04 + 0.02 * max(len(number(value)) for value in values))
    whole = all(value == int(value) for value in values)
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=whole, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(number_ticks())
    name_axes(ax, x, y)
    return ax


def check_count(name: str, value: Any) -> None:
    if not hasattr(value, "__index__") or value < 1:
        raise InputError.tr(
            "{name} is a whole number from 1 up, not {value!r}.", name=name, value=value
        )
