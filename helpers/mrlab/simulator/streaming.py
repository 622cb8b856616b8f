"""Hadoop Streaming talks to a task in lines. Here pairs become lines, and lines records."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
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


def group(records: Iterable[Record], groups: Groups | None = None) -> Groups:
    groups = {} if groups is None else groups
    for key, value in records:
        groups.setdefault(key, []).append(value)
    return groups


@dataclass
class Codec:
    """A task's two protocols. Every pair is encoded at the moment it is yielded."""

    read: Callable[[bytes], Pair]
    write: Callable[[Any, Any], bytes]
    framing: Framing = Framing()
    input_separator: bytes = b"\t"

    def encode(self, pairs: Iterable[Pair]) -> Iterator[Record]:
        for key, value in pairs:
            # A line break inside a key or value ends the line, as Hadoop sees it.
            for line in (self.write(key, value) + b"\n").splitlines():
                yield self.framing.cut(line)

    def encode_grouped(self, pairs: Iterable[Pair]) -> Groups:
        return group(self.encode(pairs))

    def decode(self, run: Iterable[Group]) -> Iterator[Pair]:
        for key, values in run:
            for value in values:
                yield self.read(key + self.input_separator + value)

    def decode_grouped(self, run: Iterable[Group]) -> Iterator[tuple[Any, Iterator[Any]]]:
        for key, pairs in groupby(self.decode(run), itemgetter(0)):
            yield key, (value for _, value in pairs)
