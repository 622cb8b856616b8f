"""MapReduce by hand, on plain functions, with the simulator's own partition and sort."""

from collections.abc import Callable, Iterable
from typing import Any

from mrjob.protocol import StandardJSONProtocol

from mrlab.errors import InputError, JobError
from mrlab.simulator.partition import hash_partitioner, partition
from mrlab.simulator.sort import byte_comparator, sort
from mrlab.simulator.streaming import Codec, Pair, group

Group = tuple[Any, list[Any]]


def map_phase(mapper: Callable[[Any], Iterable[Pair]], lines: Iterable[Any]) -> list[Pair]:
    """Call `mapper(line)` for each line, and gather the pairs that it yields."""
    if isinstance(lines, str):
        lines = lines.splitlines()
    return [_check_pair(pair, "mapper") for line in lines for pair in _yielded(mapper(line))]


def shuffle(pairs: Iterable[Pair], *, reducers: int | None = None) -> list[Any]:
    """Group the values by key, in the order in which a job's reducer would get them.

    Returns a list of (key, values). Given `reducers`, it returns one such list for each.
    """
    if reducers is not None and reducers < 1:
        raise InputError.tr(
            "There must be at least one reducer, not {reducers}.", reducers=reducers
        )
    protocol = StandardJSONProtocol()
    codec = Codec(protocol.read, protocol.write)
    groups = group(codec.encode(_check_pair(pair, "mapper") for pair in pairs))
    shares = [
        [_decode(codec, each) for each in sort(share, byte_comparator)]
        for share in partition(groups, hash_partitioner, reducers or 1)
    ]
    return shares if reducers else shares[0]


def reduce_phase(
    reducer: Callable[[Any, list[Any]], Iterable[Pair]], groups: Iterable[Group]
) -> list[Pair]:
    """Call `reducer(key, values)` for each group, and gather the pairs that it yields."""
    return [
        _check_pair(pair, "reducer")
        for key, values in groups
        for pair in _yielded(reducer(key, values))
    ]


def _decode(codec: Codec, encoded: tuple[bytes, list[bytes]]) -> Group:
    pairs = list(codec.decode([encoded]))
    return pairs[0][0], [value for _, value in pairs]


def _yielded(output: Any) -> Any:
    if isinstance(output, tuple) and not all(isinstance(each, tuple | list) for each in output):
        raise JobError.tr(
            "The function returned {output!r}. Write `yield key, value`, not `return`.",
            output=output,
        )
    return output or ()


def _check_pair(pair: Any, phase: str) -> Pair:
    if not (isinstance(pair, tuple | list) and len(pair) == 2):
        raise JobError.tr(
            "The {phase} gave {pair!r}. It must yield pairs: `yield key, value`.",
            phase=phase,
            pair=pair,
        )
    return pair[0], pair[1]
