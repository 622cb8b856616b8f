"""Read a result as a graph: its nodes, its edges, and a value for each node."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from mrlab.charts import records
from mrlab.charts.records import is_number, is_pair, is_term, text
from mrlab.errors import InputError
from mrlab.messages import deferred, tr
from mrlab.task.failure import excerpt

SHAPES = deferred("(node, [neighbour, ...]), (node, neighbour) or ((node, neighbour), weight)")
Edges = dict[tuple[str, str], float]


class Graph(NamedTuple):
    sizes: dict[str, float]  # has every node
    edges: Edges


def read_graph(result: Any, sizes: Any, directed: bool) -> Graph:
    pairs = records.pairs_of(result)
    edges: Edges = defaultdict(int)
    for key, value in pairs:
        for source, target, weight in _edges(key, value):
            edges[text(source), text(target)] += weight
    if not directed:
        edges = _undirected(edges)
    degrees = {text(key): 0.0 for key, _ in pairs if not is_pair(key)}
    for edge, weight in edges.items():
        for node in edge:
            degrees[node] = degrees.get(node, 0) + weight
    if sizes is None or not pairs:
        return Graph(degrees, edges)
    values = _values(pairs, sizes)
    if not values.keys() & degrees.keys():
        raise InputError.tr(
            "sizes names no node of the graph, such as {node!r}.", node=next(iter(degrees))
        )
    return Graph({node: values.get(node, 0) for node in degrees}, edges)


def _undirected(edges: Edges) -> Edges:
    """The edges without direction. One that is listed from both its ends counts once."""
    return {
        (min(a, b), max(a, b)): max(weight, edges.get((b, a), 0))
        for (a, b), weight in edges.items()
    }


def _edges(key: Any, value: Any) -> Iterator[tuple[Any, Any, float]]:
    links = None
    if not is_pair(key):
        source, links = key, _links(value)
    elif is_number(value):
        source, links = key[0], [(key[1], value)]
    if links is None:
        records.refuse(tr(SHAPES), (key, value))
    for target, weight in links:
        if weight < 0:
            raise InputError.tr(
                "An edge's weight is 0 or more, but one of {key!r} is {weight}.",
                key=key,
                weight=weight,
            )
        yield source, target, weight


def _links(value: Any) -> list[Any] | None:
    """(neighbour, weight) for each link. A record has its links in the one field that is a list."""
    if not _is_collection(value):
        return None if value is None or isinstance(value, float) else [(value, 1)]  # not a name
    items = list(value.items() if isinstance(value, dict) else value)
    if all(map(is_term, items)):
        return items
    inner = list(filter(_is_collection, value.values() if isinstance(value, dict) else value))
    if len(inner) == 1:
        return _links(inner[0])
    return None if inner or isinstance(value, dict) else [(item, 1) for item in items]


def _is_collection(value: Any) -> bool:
    return isinstance(value, list | tuple | set | dict)


def _values(pairs: list[tuple[Any, Any]], sizes: Any) -> dict[str, float]:
    if isinstance(sizes, str | int):
        values = {text(node): _field(record, sizes) for node, record in pairs}
    else:
        values = dict(records.counts(sizes))
    if (least := min(values.values(), default=0)) < 0:
        raise InputError.tr("A node's size is 0 or more, but one is {size}.", size=least)
    return values


def _field(record: Any, field: str | int) -> float:
    """A record's number in `field`. None, as for a node that was never reached, gives 0."""
    try:
        value = record[field]
    except (LookupError, TypeError):
        raise InputError.tr(
            "The record {record} has no field {field!r}.", record=excerpt(record), field=field
        ) from None
    if value is not None and not is_number(value):
        raise InputError.tr(
            "The field {field!r} of {record} is not a number.", field=field, record=excerpt(record)
        )
    return value or 0
