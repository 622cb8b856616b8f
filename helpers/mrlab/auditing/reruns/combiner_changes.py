"""Compare a combiner's output with its input: it may change neither key nor the value's shape."""

import json
from typing import Any

from mrlab.auditing.reruns.outcome import Change
from mrlab.simulator.sort import Run

Shape = frozenset[tuple[Any, ...]]  # the way to each number or text in a value, and which it is


def changes(given: Run, combined: Run) -> set[Change]:
    """The changes that one run of a combiner has made."""
    new = {
        Change.KEY: {key for key, _ in combined} - {key for key, _ in given},
        Change.SHAPE: _types(combined) - _types(given),
    }
    found = {change for change in new if new[change]}
    keys = list(dict.fromkeys(key for key, _ in given))
    if combined and keys[:-1] == list(dict.fromkeys(key for key, _ in combined)):
        found.add(Change.LAST_KEY)
    return found


def reshapes(mapped: Run, combined_alone: Run) -> bool:
    """Whether a value that had no other to be combined with came back in another shape.

    Only that tells, since a right combiner may well join lists or dicts into longer ones.
    """
    before, after = _shapes(mapped), _shapes(combined_alone)
    if len(before) == 1:  # a fixed record, such as (sum, count)
        return bool(after - before)
    known = frozenset().union(*before)
    return any(shape - known for shape in after)


def _types(run: Run) -> set[bytes]:
    """The JSON types of the values, by their first byte. A tuple is a list, and 1.5 is like 1."""
    starts = {value[:1] for _, values in run for value in values}
    return {start if start in (b"[", b"{", b'"') else b"" for start in starts}


def _shapes(run: Run) -> set[Shape]:
    """The shapes of the values. An empty list or dict has none: it is what a filter leaves."""
    distinct = {value for _, values in run for value in values}
    return {_shape(_decode(value)) for value in distinct} - {frozenset()}


def _decode(value: bytes) -> Any:
    try:
        return json.loads(value)
    except ValueError:  # another protocol
        return None


def _shape(value: Any) -> Shape:
    if isinstance(value, list | dict):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return frozenset((place, *way) for place, part in parts for way in _shape(part))
    return frozenset([(str if isinstance(value, str) else float,)])
