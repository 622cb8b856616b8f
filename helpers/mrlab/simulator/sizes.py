"""The bytes that records take in the shuffle, as Hadoop counts them."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter

from mrlab.simulator.sort import Run

SEGMENT = 6  # each map task's share for each reducer ends with a mark and a checksum


@dataclass(frozen=True)
class Size:
    serialized: int  # "Map output bytes": each key and value, after its length
    stored: int  # "materialized bytes": in a map task's file, each has one more length before it


def size_of(run: Run) -> Size:
    keys, values = list(map(itemgetter(0), run)), list(map(itemgetter(1), run))
    fields = Counter(map(len, chain.from_iterable(values)))  # how many have each length
    shapes = Counter(zip(map(len, keys), map(len, values), strict=True))
    for (length, count), groups in shapes.items():
        fields[length] += count * groups
    serialized = sum(count * _with_length(length) for length, count in fields.items())
    stored = sum(count * _with_length(_with_length(length)) for length, count in fields.items())
    return Size(serialized, stored + SEGMENT)


def _with_length(length: int) -> int:
    """A field's size with its length in front: one byte up to 127, and more above that."""
    return length + (1 if length < 128 else 1 + (length.bit_length() + 7) // 8)
