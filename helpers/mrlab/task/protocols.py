"""Checks of what a task writes, which both engines make."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from mrlab.messages import tr
from mrlab.task.failure import NotBytesError, RecordError, excerpt


def checked_write(write: Callable[[Any, Any], Any]) -> Callable[[Any, Any], bytes]:
    """A protocol's write(), with an error that names the protocol if it gives no bytes."""

    def checked(key: Any, value: Any) -> bytes:
        line = write(key, value)
        if not isinstance(line, (bytes, bytearray, memoryview)):
            problem = tr(
                "The protocol {protocol} wrote {line}, but a protocol must write bytes. Encode "
                "text with .encode(), or use mrjob's TextProtocol or TextValueProtocol.",
                protocol=type(getattr(write, "__self__", write)).__name__,
                line=excerpt(line),
            )
            raise NotBytesError(problem, write)
        return bytes(line)

    return checked


def checked_keys(pairs: Iterable[Any], write: Callable[[Any, Any], Any]) -> Iterator[Any]:
    """The pairs, if each key has a comma: by_first_item hashes what stands before the first."""
    for key, value in pairs:
        if isinstance(key, (tuple, list)) and len(key) == 1:
            _check_comma(key, write(key, value))
        yield key, value


def _check_comma(key: Any, line: bytes) -> None:
    if b"," not in line.partition(b"\t")[0]:
        raise RecordError(
            tr(
                "The key {key} has only one item, so by_first_item can't send it to the reducer "
                "of the other keys that start so. Give it a second item, as in {longer}.",
                key=excerpt(key),
                longer=excerpt((key[0], "*")),
            )
        )
