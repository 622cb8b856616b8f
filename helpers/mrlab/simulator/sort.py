"""The order of keys: by their bytes, or by Hadoop's KeyFieldBasedComparator."""

import heapq
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from operator import itemgetter
from typing import Any

from mrlab.errors import NotModelledError
from mrlab.simulator.keyfields import KeyField
from mrlab.simulator.streaming import Group, Groups
from mrlab.task.failure import excerpt

Run = list[Group]  # keys in order, each with its values
Comparator = Callable[[bytes], Any]  # from a key to what it sorts by

PLAIN_NUMBER = re.compile(rb"-?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|\.[0-9]+)")
ENDINGS = b'"]}),'  # what follows a number in a JSON key. Hadoop stops reading there


def sort(groups: Groups, comparator: Comparator) -> Run:
    keys = sorted(groups, key=comparator)
    return list(zip(keys, map(groups.__getitem__, keys), strict=True))


def merge(runs: list[Run], comparator: Comparator) -> Run:
    """One run from several. As in Hadoop, each is trusted to be sorted, even after a combiner."""
    return list(heapq.merge(*runs, key=lambda group: comparator(group[0])))


def count_records(run: Run) -> int:
    return sum(map(len, map(itemgetter(1), run)))


def byte_comparator(key: bytes) -> bytes:
    return key


def key_field_comparator(fields: list[KeyField], separator: bytes) -> Comparator:
    return lambda key: [_rank(field, key, separator) for field in fields]


def _rank(field: KeyField, key: bytes, separator: bytes) -> Any:
    span = field.span(key, separator)
    if span is None:
        raise NotModelledError.tr(
            "KeyFieldBasedComparator sorts by field {field}, which the key {key} lacks, so "
            "Hadoop's order is undefined. stream.num.map.output.key.fields says how many "
            "fields belong to the key.",
            field=field.first_field,
            key=excerpt(key.decode(errors="replace")),
        )
    if span.stop < span.start:  # Hadoop would compare the negative lengths
        raise NotModelledError.tr(
            "A key field of KeyFieldBasedComparator ends before it starts in the key {key}. "
            "In -kSTART,END both count from the start of the key: the second field alone is "
            "-k2,2.",
            key=excerpt(key.decode(errors="replace")),
        )
    text = key[span]
    if "n" in field.flags:
        digits = text.rstrip(ENDINGS)
        number = _number(digits, text)
        rank = number.copy_negate() if "r" in field.flags else number
        return rank, None if digits == text else _Spelling(text)
    # The closing 1 puts "ab" before "a", as a reversed sort does.
    return [*(-byte for byte in text), 1] if "r" in field.flags else text


@dataclass(frozen=True, eq=False)
class _Spelling:
    """The text of a number with an ending. It is compared only with that of an equal number."""

    text: bytes

    def __eq__(self, other: object) -> bool:
        if isinstance(other, _Spelling) and other.text == self.text:
            return True
        # To Hadoop, 1" is 1.0" and 1.00", but 1.0" is less than 1.00".
        raise NotModelledError.tr(
            "KeyFieldBasedComparator's -n was given {text}, and the same number written in "
            "another way. Hadoop may not take them as equal. Write all numbers in one way.",
            text=excerpt(self.text.decode()),
        )


def _number(digits: bytes, text: bytes) -> Decimal:
    if not PLAIN_NUMBER.fullmatch(digits):
        raise NotModelledError.tr(
            "KeyFieldBasedComparator's -n was given {text}. Hadoop sorts only plain numbers "
            "such as 12 or -0.5 correctly: no exponent or leading zeros, and no quote, "
            "bracket, space or plus sign in front.",
            text=excerpt(text.decode(errors="replace")),
        )
    return Decimal(digits.decode())
