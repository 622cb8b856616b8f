"""Pairs as lines, and lines as records, since Hadoop Streaming talks to a task in lines."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, repeat
from operator import itemgetter
from typing import Any

Pair = tuple[Any, Any]  # what a job yields
Record = tuple[bytes, bytes]  # what Hadoop sees of it
Group = tuple[bytes, list[bytes]]
Groups = dict[bytes, list[bytes]]


@dataclass(frozen=True)
class Framing:
    """Where the key ends in a line that a task wrote."""

    separator: bytes = b"\t"
    key_fields: int = 1

    def cut(self, line: bytes) -> Record:
        fields = line.split(self.separator, self.key_fields)
        if len(fields) <= self.key_fields:
            return line, b""
        return self.separator.join(fields[:-1]), fields[-1]

    def cut_all(self, lines: Iterable[bytes]) -> Iterator[Record]:
        if self.key_fields > 1:
            return map(self.cut, lines)
        # The same, with no Python code for each line.
        return map(itemgetter(0, 2), map(bytes.partition, lines, repeat(self.separator)))


def group(records: Iterable[Record]) -> Groups:
    groups: Groups = defaultdict(list)
    for key, value in records:
        groups[key].append(value)
    return groups


def reducer_input(run: Iterable[Group], separator: bytes) -> Iterator[bytes]:
    """What a reducer's standard input holds, a group at a time."""
    for key, values in run:
        start = key + separator
        yield start + (b"\n" + start).join(values) + b"\n"


@dataclass
class Codec:
    """A task's two protocols. Every pair is encoded at the moment it is yielded."""

    read: Callable[[bytes], Pair]
    write: Callable[[Any, Any], bytes]
    framing: Framing = Framing()
    input_separator: bytes = b"\t"

    def encode(self, pairs: Iterable[Pair]) -> Iterator[Record]:
        # A line break inside a key or value ends the line, as Hadoop sees it.
        texts = (bytes(self.write(key, value) + b"\n") for key, value in pairs)
        return self.framing.cut_all(chain.from_iterable(map(bytes.splitlines, texts)))

    def decode(self, run: Iterable[Group]) -> Iterator[Pair]:
        for key, values in run:
            for value in values:
                yield self.read(key + self.input_separator + value)

    def decode_grouped(self, run: Iterable[Group]) -> Iterator[tuple[Any, Iterator[Any]]]:
        return calls(self.decode(run))


def calls(pairs: Iterable[Pair]) -> Iterator[tuple[Any, Iterator[Any]]]:
    """A key and its values for each stretch of equal keys. As in mrjob, they are decoded first."""
    for key, stretch in groupby(pairs, itemgetter(0)):
        yield key, (value for _, value in stretch)
