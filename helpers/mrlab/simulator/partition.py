"""Which reducer gets a key: Hadoop's partitioners by hash, by key fields and by ranges."""

import struct
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from mrlab.simulator.keyfields import KeyField
from mrlab.simulator.streaming import Groups

Partitioner = Callable[[bytes], int]  # from a key to its hash, or to the number of its range


def partition(groups: Groups, partitioner: Partitioner, reducers: int) -> list[Groups]:
    """One share for each reducer: a key goes to number `hash % reducers`."""
    if reducers == 1:
        return [groups]
    shares: list[Groups] = [{} for _ in range(reducers)]
    for key, values in groups.items():
        shares[partitioner(key) % reducers][key] = values
    return shares


def hash_partitioner(key: bytes) -> int:
    return _java_hash(_signed(key), start=1)


def key_field_partitioner(fields: list[KeyField], separator: bytes) -> Partitioner:
    def hash_fields(key: bytes) -> int:
        text = key.decode(errors="replace")
        if not fields:  # Java's hash of a string, which runs over UTF-16 code units
            units = struct.iter_unpack(">H", text.encode("utf-16-be"))
            return _java_hash((unit for (unit,) in units), start=0)
        chosen = b"".join(field.cut(text.encode(), separator) or b"" for field in fields)
        return _java_hash(_signed(chosen), start=0)

    return hash_fields


def range_partitioner(split_points: Sequence[bytes]) -> Partitioner:
    return partial(bisect_right, split_points)


def _signed(data: bytes) -> Iterable[int]:
    return memoryview(data).cast("b")  # Java's bytes run from -128 to 127


def _java_hash(numbers: Iterable[int], start: int) -> int:
    result = start
    for number in numbers:
        result = (31 * result + number) & 0x7FFFFFFF  # Java's 32 bits, less the sign
    return result
