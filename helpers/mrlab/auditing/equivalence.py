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


@dataclass(frozen=True)
class Equivalence:
    """Compares the outputs of one job. With a view, only what the view keeps must agree."""

    read: Callable[[bytes], Any]  # the job's output protocol
    view: View | None = None

    def same(self, one: Outcome, other: Outcome, ordered: bool = False) -> bool:
        """Whether both fail, or both write the same records (with `ordered`, in the same order)."""
        if one.failure or other.failure:
            return bool(one.failure and other.failure)
        if self._same(one.lines, other.lines, self._parse, ordered):
            return True
        mine, theirs = self._viewed(one), self._viewed(other)
        if mine is None or theirs is None:
            return False
        return self._same(mine, theirs, lambda record: record, ordered)

    def unmatched(self, lines: list[bytes], others: list[bytes]) -> list[bytes]:
        """The lines that have no counterpart among the others."""
        return self._unmatched(lines, others, self._parse)

    def _same(
        self, items: list[Item], others: list[Item], parse: Callable[[Item], Record], ordered: bool
    ) -> bool:
        if len(items) != len(others):
            return False
        if ordered:
            pairs = zip(items, others, strict=True)
            return not any(self._unmatched([a], [b], parse) for a, b in pairs)
        return not self._unmatched(items, others, parse)

    def _unmatched(
        self, items: list[Item], others: list[Item], parse: Callable[[Item], Record]
    ) -> list[Item]:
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

    def _viewed(self, outcome: Outcome) -> list[Record] | None:
        """The output's records after the view. None if there is no view, or it can't take them."""
        if self.view:
            with suppress(Exception), silence():
                seen = self.view([self.read(line) for line in outcome.lines])
                return list(map(_record, seen.items() if isinstance(seen, Mapping) else seen))
        return None

    def _parse(self, line: bytes) -> Record:
        try:
            with silence():
                return _record(self.read(line))
        except Exception:  # a protocol need not be able to read what it writes
            return _record(line)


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
