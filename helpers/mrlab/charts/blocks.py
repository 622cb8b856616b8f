"""Which nodes hold the blocks of a file."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from mrlab.charts.axes import label, label_rows, legend_above, name_axes, nothing, start
from mrlab.errors import InputError
from mrlab.hadoop.tables import blocks
from mrlab.messages import deferred, plural, tr
from mrlab.trace.views.style import BLUE, ORANGE, PANEL, RED

MOST_BLOCKS = 200
STYLES: dict[str, dict[str, Any]] = {
    deferred("copy"): {"facecolor": BLUE},
    deferred("new copy"): {"facecolor": ORANGE},
    deferred("lost copy"): {"facecolor": "white", "edgecolor": RED, "hatch": "xx"},
    deferred("removed copy"): {"facecolor": "white", "edgecolor": BLUE, "linestyle": ":"},
}
Copies = set[tuple[int, int]]  # each is a block and a node


def block_map(
    file: str | pd.DataFrame, before: pd.DataFrame | None = None, *, ax: Axes | None = None
) -> Axes:
    """The copies of each block of a file in HDFS, by node.

    `file` is a path, or a table of `mrlab.hadoop.blocks`. With an earlier table as `before`,
    the chart marks the copies that are new, and those that are gone.
    """
    table = _checked(blocks(file) if isinstance(file, str) else file)
    earlier = table if before is None else _checked(before)
    path, down = table.attrs["path"], table.attrs["down"]
    if (path, list(table["bytes"])) != (earlier.attrs["path"], list(earlier["bytes"])):
        raise InputError.tr("The two tables must be of the same file, with the same blocks.")
    if table.empty:
        return nothing(ax, path, tr("An empty file has no blocks."))
    nodes = range(1, max(table.attrs["nodes"], earlier.attrs["nodes"]) + 1)
    ax = start(ax, _title(table), (min(10, 6.5 + 0.1 * len(table)), 1.7 + 0.5 * len(nodes)))
    kinds = _kinds(_copies(table), _copies(earlier), down)
    for node in nodes:
        ax.axhspan(node - 1.45, node - 0.55, color=PANEL, linewidth=0, zorder=0)
    for kind, copies in kinds.items():
        x, y = [block for block, _ in copies], [node - 1.35 for _, node in copies]
        ax.bar(x, 0.7, 0.8, y, **STYLES[kind])
    label_rows(ax, [_node_name(node, down) for node in nodes])
    shown = table["block"][:MOST_BLOCKS]
    ax.set_xlim(shown.min() - 0.6, shown.max() + 0.6)
    ax.xaxis.set_major_locator(MaxNLocator(16, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    some = tr("block (the first {most})", most=MOST_BLOCKS)
    name_axes(ax, some if len(table) > MOST_BLOCKS else tr("block"), "")
    legend_above(ax, [Patch(label=tr(kind), **STYLES[kind]) for kind in kinds])
    return ax


def _node_name(node: int, down: list[int]) -> str:
    if node in down:
        return tr("node {number} (down)", number=node)
    return tr("node {number}", number=node)


def _checked(table: object) -> pd.DataFrame:
    columns = {"block", "bytes", "nodes"}
    if isinstance(table, pd.DataFrame) and columns <= set(table) and "down" in table.attrs:
        return table
    raise InputError.tr("This chart takes a path in HDFS, or tables from mrlab.hadoop.blocks().")


def _copies(table: pd.DataFrame) -> Copies:
    rows = table[["block", "nodes"]][:MOST_BLOCKS].itertuples(index=False)
    return {(block, node) for block, nodes in rows for node in nodes}


def _kinds(now: Copies, earlier: Copies, down: list[int]) -> dict[str, list[tuple[int, int]]]:
    """The copies by their kind in STYLES. One on a crashed node is lost, even if still listed."""
    lost = {copy for copy in now | earlier if copy[1] in down}
    kinds = [(now & earlier) - lost, now - earlier - lost, lost, earlier - now - lost]
    return {kind: sorted(copies) for kind, copies in zip(STYLES, kinds, strict=True) if copies}


def _title(table: pd.DataFrame) -> str:
    name, down = label(table.attrs["path"].rpartition("/")[2], 120), set(table.attrs["down"])
    if missing := sum(set(nodes) <= down for nodes in table["nodes"]):
        return plural(
            missing,
            "{name}: {count} block has no copy",
            "{name}: {count} blocks have no copy",
            name=name,
        )
    return plural(len(table), "{name} has {count} block", "{name} has {count} blocks", name=name)
