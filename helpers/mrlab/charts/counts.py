"""Charts of (word, count) pairs."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter

from mrlab.charts import cloud, records
from mrlab.charts.axes import (
    FONT,
    bars,
    check_count,
    label,
    legend_font,
    name_axes,
    nothing,
    number_ticks,
    start,
)
from mrlab.messages import deferred, tr
from mrlab.trace.views.style import BLUE, RED, as_typed

NO_COUNTS = deferred("No count is above zero.")


def top_words(result: Any, n: int = 20, *, ax: Axes | None = None) -> Axes:
    """Bars for the `n` highest counts."""
    check_count("n", n)
    counts = records.counts(result)
    if not counts:
        return nothing(ax, tr("Top words"))
    return bars(ax, _title(len(counts[:n]), len(counts)), counts[:n], tr("count"), tr("word"))


def _title(shown: int, total: int) -> str:
    if shown < total:
        return tr("Top {shown:,} of {total:,}", shown=shown, total=total)
    return tr("Top {shown:,}", shown=shown)


def word_cloud(result: Any, n: int = 100, *, seed: int = 0, ax: Axes | None = None) -> Axes:
    """The `n` commonest words, larger the commoner. The same seed gives the same picture."""
    check_count("n", n)
    counts = records.counts(result)
    sizes = {label(word): float(count) for word, count in counts[:n] if count > 0 and word.strip()}
    if not sizes:
        return nothing(ax, tr("Word cloud"), tr(NO_COUNTS) if counts else "")
    layout = list(cloud.lay_out(sizes, seed))
    ax = start(ax, _title(len(layout), len(counts)), (7, 4.1))
    ax.imshow(cloud.paint(layout), interpolation="antialiased")
    ax.set_axis_off()
    return ax


def rank_frequency(result: Any, *, ax: Axes | None = None) -> Axes:
    """Count against rank on log axes, where Zipf's law is a straight line."""
    every, title = records.counts(result), tr("Frequency against rank")
    counts = [(word, float(count)) for word, count in every if count > 0]
    if not counts:
        return nothing(ax, title, tr(NO_COUNTS) if every else "")
    ax = start(ax, title)
    ranks, values = range(1, len(counts) + 1), [count for _, count in counts]
    ax.loglog(ranks, values, "o", markersize=3.5, color=BLUE, label=tr("words"))
    ends = [1, len(counts)], [values[0], values[0] / len(counts)]
    ax.loglog(*ends, "--", color=RED, linewidth=1.3, label=tr("Zipf's law: top count / rank"))
    for rank in (10**power for power in range(len(str(len(counts))))):
        word, count = counts[rank - 1]
        place: dict[str, Any] = {"xytext": (5, 6), "textcoords": "offset points"}
        ax.annotate(label(word, 120), (rank, count), size=FONT, **place, **as_typed())
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(number_ticks())
        axis.set_minor_formatter(NullFormatter())
    ax.set_xlim(0.8, max(10, len(counts)) * 1.8)
    ax.set_ylim(min(values[-1], 1) * 0.7, max(10, values[0] * 2.2))
    ax.grid(alpha=0.3)
    ax.legend(frameon=False, prop=legend_font(FONT), loc="upper right")
    name_axes(ax, tr("rank (log scale)"), tr("count (log scale)"))
    return ax
