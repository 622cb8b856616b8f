"""Whether two reruns gave the same answer: the same records, but for a float's last digits."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from mrlab.auditing.reruns.outcome import Outcome
from mrlab.host.floats import BETWEEN_RUNS
from mrlab.host.patching import silence

DECIMAL = re.compile(r"-?\d+(?:\.\d+(?:e[-+]?\d+)?|e[-+]\d+)")
Numbers = tuple[float, ...]
Record = tuple[str, Numbers]  # its shape, and the numbers that were taken out of it
View = Callable[[list[tuple[Any, Any]]], Any]  # from a job's pairs to what counts of them
Item = TypeVar("Item", bytes, Record)
Parse = Callable[[Item], Record]


@dataclass(frozen=True)
class Equivalence:
    """Compares the outputs of one job. With a view, only what the view keeps must agree."""

    read: Callable[[bytes], Any]  # the job's output protocol
    view: View | None = None

    def same(self, one: Outcome, other: Outcome, ordered: bool = False) -> bool:
        """Whether both fail, or both write the same records (with `ordered`, in the same order)."""
        if one.failure or other.failure:
            return bool(one.failure and other.failure)
        if _same(one.lines, other.lines, self._parse, ordered):
            return True
        if self.view:
            with suppress(Exception), silence():  # a view need not take a wrong job's output
                seen = (self.view(list(map(self.read, each.lines))) for each in (one, other))
                mine, theirs = map(_records, seen)
                return _same(mine, theirs, lambda record: record, ordered)
        return False

    def unmatched(self, lines: list[bytes], others: list[bytes]) -> list[bytes]:
        """The lines that have no counterpart among the others."""
        return _unmatched(lines, others, self._parse)

    def _parse(self, line: bytes) -> Record:
        try:
            with silence():
                return _record(self.read(line))
        except Exception:  # a protocol need not be able to read what it writes
            return _record(line)


def _same(items: list[Item], others: list[Item], parse: Parse[Item], ordered: bool) -> bool:
    if len(items) != len(others):
        return False
    if ordered:
        return not any(_unmatched([a], [b], parse) for a, b in zip(items, others, strict=True))
    return not _unmatched(items, others, parse)


def _unmatched(items: list[Item], others: list[Item], parse: Parse[Item]) -> list[Item]:
    mine, theirs = Counter(items), Counter(others)
    candidates: dict[str, list[Numbers]] = defaultdict(list)
    for shape, numbers in sorted(map(parse, (theirs - mine).elements())):
        candidates[shape].append(numbers)
    alone = []
    for (shape, numbers), item in sorted((parse(i), i) for i in (mine - theirs).elements()):
        close = (c for c in candidates[shape] if all(map(BETWEEN_RUNS.allows, numbers, c)))
        if (match := next(close, None)) is None:
            alone.append(item)
        else:
            candidates[shape].remove(match)
    return alone


def _records(seen: Any) -> list[Record]:
    return list(map(_record, seen.items() if isinstance(seen, Mapping) else seen))


def _record(value: Any) -> Record:
    numbers: list[float] = []
    return _shape(value, numbers), tuple(numbers)


def _shape(value: Any, numbers: list[float]) -> str:
    """The value with its numbers taken out, and with dicts and sets in one order."""
    if isinstance(value, bytes):
        value = value.decode("latin-1")
    if isinstance(value, str):
        numbers += map(float, DECIMAL.findall(value))
        return repr(DECIMAL.split(value))
    if type(value) is int or (isinstance(value, float) and math.isfinite(value)):
        numbers.append(value)
        return "#"
    if isinstance(value, dict):
        return "dict" + _shape(sorted(value.items(), key=lambda item: repr(item[0])), numbers)
    if isinstance(value, set | frozenset):
        return "set" + _shape(sorted(value, key=repr), numbers)
    if isinstance(value, list | tuple):
        return f"[{','.join(_shape(each, numbers) for each in value)}]"
    return _shape(vars(value), numbers) if hasattr(value, "__dict__") else repr(value)
