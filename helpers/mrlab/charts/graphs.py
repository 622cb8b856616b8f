"""The chart of a graph."""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from mrlab.charts import graph_layout, records
from mrlab.charts.axes import FONT, check_count, label, nothing, number, start
from mrlab.charts.graph_data import Edges, read_graph
from mrlab.charts.graph_layout import Room
from mrlab.errors import InputError
from mrlab.messages import plural, tr
from mrlab.trace.views.style import BLUE, GREY, INK, as_typed, paler, text_width

MOST_NODES, MOST_EDGES = 100, 300
SMALLEST, LARGEST = 3, 19  # a node's radius, in points
NAME_SIZE, LONGEST_NAME, SPACE = FONT - 1, 130, 3  # points
BEND = 0.1  # keeps apart the two edges between a pair of nodes


class Node(NamedTuple):
    place: tuple[float, float]
    radius: float
    room: Room


def graph(
    result: Any,
    sizes: Any = None,
    n: int = 30,
    *,
    directed: bool = False,
    seed: int = 0,
    ax: Axes | None = None,
) -> Axes:
    """The `n` largest nodes, and the edges among them. The same seed gives the same picture.

    `sizes` is a field of each node's record, such as "rank", or (node, number) pairs.
    By default, a node's size is the weight of its edges.
    """
    _check(n, seed)
    whole = read_graph(result, sizes, directed)
    if not whole.sizes:
        return nothing(ax, tr("Graph"))
    values = dict(records.ranked(whole.sizes)[:n])
    among = {(a, b): w for (a, b), w in whole.edges.items() if a in values and b in values}
    edges = dict(sorted(among.items(), key=lambda edge: (-edge[1], edge[0]))[:MOST_EDGES])
    ax = start(ax, _title(len(values), len(whole.sizes)), _figure_size(list(values)))
    _caption(ax, values, _measure(sizes, whole.edges), len(edges), len(among))
    nodes = _placed(ax, values, among, seed)
    _draw_edges(ax, nodes, edges, directed)
    _draw_nodes(ax, nodes)
    return ax


def _check(n: int, seed: int) -> None:
    check_count("n", n)
    if n > MOST_NODES:
        raise InputError.tr(
            "A graph's chart has room for {most} nodes, and n is {n:,}.", most=MOST_NODES, n=n
        )
    if not isinstance(seed, int) or not 0 <= seed < 2**32:
        raise InputError.tr(
            "The seed is a whole number from 0 to {most:,}, not {seed!r}.",
            most=2**32 - 1,
            seed=seed,
        )


def _title(shown: int, total: int) -> str:
    if shown < total:
        return tr("The largest {shown:,} of {total:,} nodes", shown=shown, total=total)
    return plural(total, "A graph of {count} node", "A graph of {count} nodes")


def _figure_size(names: list[str]) -> tuple[float, float]:
    """The figure's size in inches, so that nodes and names cover about a third of it at most."""
    covered = sum(2 * _room(name, 0).side * 36 for name in names) / 72**2
    width = max(4.5 + 0.75 * math.sqrt(len(names)), 2 * math.sqrt(covered))
    return width, 0.72 * width


def _measure(sizes: Any, edges: Edges) -> str:
    if sizes is None:
        return tr("degree") if set(edges.values()) <= {1} else tr("weighted degree")
    return sizes if isinstance(sizes, str) else tr("value")


def _caption(ax: Axes, values: dict[str, float], name: str, drawn: int, edges: int) -> None:
    name, least, most = label(name, 100), number(min(values.values())), number(max(values.values()))
    text = tr("Area of a node: {measure}, {least} to {most}.", measure=name, least=least, most=most)
    if drawn < edges:
        text += "\n" + tr(
            "Only the heaviest {drawn:,} of the {edges:,} edges are drawn.",
            drawn=drawn,
            edges=edges,
        )
    ax.set_xlabel(text, size=FONT - 1, color=GREY, **as_typed())
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)


def _placed(ax: Axes, values: dict[str, float], edges: Edges, seed: int) -> dict[str, Node]:
    """Each node's place and radius. It scales the axes to points, in which names are measured."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    figure.draw_without_rendering()  # settles the size of the axes
    width, height = (pixels * 72 / figure.dpi for pixels in ax.bbox.size)
    ax.set(xlim=(0, width), ylim=(0, height))
    largest = min(LARGEST, math.sqrt(width * height / len(values)) / 5)
    scale = largest / math.sqrt(max(values.values()) or 1)
    radii = [max(SMALLEST, scale * math.sqrt(value)) for value in values.values()]
    rooms = list(map(_room, values, radii))
    wishes = graph_layout.springs(list(values), edges, seed)
    places = graph_layout.settle(wishes, rooms, width, height)
    if places is None:
        raise InputError.tr(
            "There is no room for {nodes:,} nodes and their names. "
            "Give a smaller n, or an ax in a larger figure.",
            nodes=len(values),
        )
    return dict(zip(values, map(Node, map(tuple, places), radii, rooms), strict=True))


def _room(name: str, radius: float) -> Room:
    half = text_width(label(name, LONGEST_NAME), NAME_SIZE) / 2
    return Room(max(radius, half) + SPACE, radius + SPACE, radius + NAME_SIZE + 4 + SPACE)


def _draw_edges(ax: Axes, nodes: dict[str, Node], edges: Edges, directed: bool) -> None:
    heaviest, weighted = max(edges.values(), default=0), len(set(edges.values())) > 1
    for (a, b), weight in reversed(edges.items()):  # the heaviest on top
        share = weight / heaviest if weighted else 0.2 if len(edges) < 100 else 0.05
        colour = paler(GREY, 0.75 * (1 - math.sqrt(share)))
        style: dict[str, Any] = {"color": colour, "linewidth": 0.6 + 3 * share, "zorder": 1}
        if a == b:
            _draw_loop(ax, nodes[a], style)
            continue
        ax.add_artist(
            FancyArrowPatch(
                nodes[a].place,
                nodes[b].place,
                arrowstyle="-|>" if directed else "-",
                connectionstyle=f"arc3,rad={BEND}",
                mutation_scale=11 + 6 * share,
                shrinkA=nodes[a].radius,
                shrinkB=_arrow_gap(nodes[a], nodes[b]) if directed else nodes[b].radius,
                **style,
            )
        )


def _arrow_gap(source: Node, target: Node) -> float:
    """How far from its node's centre an arrow ends. The node's name must not hide its head."""
    x, y = start = np.subtract(source.place, target.place)
    control, t = start / 2 + BEND * np.array([-y, x]), np.linspace(0, 1, 400)[:, None]
    curve = 2 * t * (1 - t) * control + t**2 * start  # from the target back, as arc3 bends it
    across, up = abs(curve[:, 0]), curve[:, 1]
    hidden = (across < target.room.side - SPACE) & (up < -target.radius)
    hidden &= up > SPACE - target.room.below
    return float(np.hypot(across, up)[hidden].max(initial=target.radius)) + 1


def _draw_loop(ax: Axes, node: Node, style: dict[str, Any]) -> None:
    x, y = (value + 0.8 * node.radius for value in node.place)
    ring = {"mfc": "none", "mew": style["linewidth"], "ms": 8 + 0.6 * node.radius}
    ax.plot(x, y, "o", clip_on=False, **ring, **style)


def _draw_nodes(ax: Axes, nodes: dict[str, Node]) -> None:
    x, y = zip(*(node.place for node in nodes.values()), strict=True)
    areas = [(2 * node.radius) ** 2 for node in nodes.values()]
    ax.scatter(x, y, areas, paler(BLUE, 0.45), edgecolors=BLUE, linewidths=1, zorder=2)
    backing = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.6}
    style: dict[str, Any] = {"size": NAME_SIZE, "color": INK, "bbox": backing, **as_typed()}
    for name, node in nodes.items():
        below = (0, -node.radius - NAME_SIZE - 1)
        text = label(name, LONGEST_NAME)
        ax.annotate(text, node.place, below, textcoords="offset points", ha="center", **style)
