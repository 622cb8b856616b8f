"""Where a graph's nodes go: linked nodes near each other, and no node or name on another."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from mrlab.charts.graph_data import Edges

GRID = 4  # points between the places that are tried


class Room(NamedTuple):
    """What a node and its name take up, in points from the node's centre."""

    side: float
    above: float
    below: float


def springs(nodes: list[str], edges: Edges, seed: int) -> np.ndarray:
    """A place in the unit square for each node."""
    import networkx as nx

    # Numbered, so that the layout can't depend on how Python hashes a name.
    index, heaviest = {node: i for i, node in enumerate(nodes)}, max(edges.values(), default=0)
    graph = nx.empty_graph(len(nodes))
    # A weak spring between any two nodes keeps unlinked parts from drifting off.
    graph.add_edges_from(combinations(range(len(nodes)), 2), weight=0.1 / len(nodes))
    for (a, b), weight in sorted(edges.items()):
        graph.add_edge(index[a], index[b], weight=0.05 + weight / (heaviest or 1))
    layout = nx.spring_layout(graph, iterations=300, seed=seed)
    places = np.array([layout[i] for i in range(len(nodes))])
    # Halfway to even spacing, which opens a crowded middle.
    ranks = places.argsort(axis=0).argsort(axis=0)
    return np.asarray((_stretched(places) + _stretched(ranks)) / 2)


def _stretched(places: np.ndarray) -> np.ndarray:
    span = np.ptp(places, axis=0)
    return np.where(span > 0, (places - places.min(axis=0)) / np.where(span > 0, span, 1), 0.5)


def settle(wishes: np.ndarray, rooms: list[Room], width: float, height: float) -> np.ndarray | None:
    """For each node in turn, the free place nearest to its wish. None if one finds no place."""
    x, y = (axis.ravel() for axis in np.mgrid[0:width:GRID, 0:height:GRID])
    places: list[tuple[float, float]] = []
    for (across, up), room in zip(wishes, rooms, strict=True):
        free = (abs(x - width / 2) <= width / 2 - room.side) & (y >= room.below)
        free &= y <= height - room.above
        for (other_x, other_y), other in zip(places, rooms, strict=False):
            beside = abs(x - other_x) >= room.side + other.side
            over = y - room.below >= other_y + other.above
            free &= beside | over | (y + room.above <= other_y - other.below)
        if not free.any():
            return None
        wish_x = room.side + across * (width - 2 * room.side)
        wish_y = room.below + up * (height - room.above - room.below)
        best = np.where(free, np.hypot(x - wish_x, y - wish_y), np.inf).argmin()
        places.append((x[best], y[best]))
    return np.array(places)
