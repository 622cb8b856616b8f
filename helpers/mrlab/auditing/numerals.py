"""The numbers inside an encoded key, which Hadoop sorts as text: 10 before 9."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from mrlab.simulator.sort import Comparator, Run

# Not the digits of "d10", "2024-01-05" or "10.0.0.1". Spaces that open a text are its padding.
NUMBER = re.compile(rb'(?:(?<![^"]) +)?(?<![\w.-])-?\d+(?:\.\d+)?(?:e[-+]\d+)?(?![\w.-])')
OFFSET = 5 * 10**30  # added to a number, it leaves no sign and always the same width


class Numeral(NamedTuple):
    """A number as it is written."""

    text: bytes
    quoted: bool

    @classmethod
    def of(cls, match: re.Match[bytes]) -> "Numeral":
        return cls(match[0], match.string.endswith(b'"', 0, match.start()))

    @property
    def padded(self) -> bool:
        return bool(re.match(rb" |-?0\d", self.text))

    @property
    def whole(self) -> bool:
        return self.text.lstrip(b" -").isdigit()

    def __str__(self) -> str:
        return self.text.decode().strip()


def numerals(key: bytes) -> list[Numeral]:
    return list(map(Numeral.of, NUMBER.finditer(key)))


def leading(key: bytes) -> Numeral | None:
    """The number that the key starts with."""
    match = NUMBER.search(key)
    return Numeral.of(match) if match and not key[: match.start()].strip(b'["') else None


def by_number(comparator: Comparator) -> Comparator:
    """A comparator like this one, but which sorts numbers by their size."""
    return lambda key: comparator(NUMBER.sub(_sortable, key))


def misordered(run: Run, comparator: Comparator) -> Iterator[tuple[Numeral, Numeral]]:
    """Neighbours that would change places if they were sorted as numbers."""
    rank = by_number(comparator)
    for (one, its_rank), (other, next_rank) in pairwise((key, rank(key)) for key, _ in run):
        if its_rank > next_rank:
            pairs = zip(numerals(one), numerals(other), strict=False)
            yield from islice((pair for pair in pairs if pair[0] != pair[1]), 1)


def _sortable(match: re.Match[bytes]) -> bytes:
    number = max(-1e18, min(float(match[0]), 1e18))
    return b"%d" % (OFFSET + round(number * 1e12))
