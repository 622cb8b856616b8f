"""A part file that a job has left on a cluster."""

from __future__ import annotations

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO

from mrlab.host.streams import Blocks, as_file
from mrlab.inputs.large import Place


@dataclass(eq=False)
class StoredPart:
    place: Place
    size: int
    source: Callable[[StoredPart], Blocks] | bytes  # how to fetch it, until it has been fetched

    @property
    def is_fetched(self) -> bool:
        return isinstance(self.source, bytes)

    def read(self) -> Blocks:
        yield from [self.source] if isinstance(self.source, bytes) else self.source(self)

    def __bytes__(self) -> bytes:
        return b"".join(self.read())

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the bytes, since a pickled result outlives its folder on the cluster."""
        return StoredPart, (self.place, self.size, bytes(self))


Part = bytes | StoredPart


def open_part(part: Part) -> BinaryIO:
    return io.BytesIO(part) if isinstance(part, bytes) else as_file(part.read())


def size_of(part: Part) -> int:
    return len(part) if isinstance(part, bytes) else part.size


def is_fetched(part: Part) -> bool:
    return isinstance(part, bytes) or part.is_fetched
