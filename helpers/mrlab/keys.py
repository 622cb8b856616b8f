"""Which reducer gets a key, and in what order. Hadoop's workers import this, on Python 3.8 too."""

from __future__ import annotations

import math
import numbers
from decimal import Decimal

from mrlab.messages import tr

__all__ = ["by_first_item", "by_ranges", "from_sortable", "sortable"]

KEY_FIELD_PARTITIONER = "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"
RANGE_PARTITIONER = "org.apache.hadoop.mapred.lib.TotalOrderPartitioner"
BIAS, INFINITE = 500, "999.9"  # an exponent is written as three digits, with 500 for 0
COMPLEMENT = str.maketrans("0123456789", "9876543210")


def by_first_item(reducers: int) -> dict[str, object]:
    """Settings under which keys such as ("cat", 1) and ("cat", 2) reach the same reducer."""
    return {
        "mapreduce.job.reduces": reducers,
        "mapred.partitioner.class": KEY_FIELD_PARTITIONER,
        # The key travels as ["cat", 1], and Hadoop hashes what stands before the first comma.
        "mapreduce.map.output.key.field.separator": ",",
        "mapreduce.partition.keypartitioner.options": "-k1,1",
    }


def is_by_first_item(conf: dict[str, str]) -> bool:
    """Whether these settings are those of by_first_item, for several reducers."""
    reducers = int(conf["mapreduce.job.reduces"])
    wanted = by_first_item(reducers).items()
    return reducers > 1 and all(conf.get(name) == str(value) for name, value in wanted)


def by_ranges(reducers: int) -> dict[str, object]:
    """Settings under which the part files, one after another, are in order.

    mrlab first runs the mapper on a sample, and picks ranges that share its records out evenly.
    """
    return {"mapreduce.job.reduces": reducers, "mapred.partitioner.class": RANGE_PARTITIONER}


def sortable(number: float) -> str:
    """A text that sorts as the number does: its sign, then its exponent, then its digits."""
    if not isinstance(number, numbers.Real) or number != number:
        raise ValueError(tr("sortable() takes a number, not {number!r}", number=number))
    if number == 0:
        return "O"  # between N for negative and P for positive
    size = _size(abs(number))
    # A larger size makes a negative number smaller. The ~ puts -1.25 before -1.2.
    return f"P{size}" if number > 0 else f"N{size.translate(COMPLEMENT)}~"


def _size(number: float) -> str:
    if number == math.inf:
        return INFINITE
    exact = Decimal(int(number) if number == int(number) else repr(float(number)))
    if exact.adjusted() >= BIAS - 1:
        raise ValueError(tr("sortable() takes numbers of under {limit} digits", limit=BIAS))
    digits = "".join(map(str, exact.as_tuple().digits)).rstrip("0")
    return f"{BIAS + exact.adjusted():03d}.{digits}"


def from_sortable(text: str) -> float:
    """The number that `sortable` was given. A whole number comes back as an int."""
    if text == "O":
        return 0
    if text.startswith("N"):
        return -from_sortable("P" + text[1:-1].translate(COMPLEMENT))
    if not text.startswith("P") or text[4:5] != ".":
        raise ValueError(tr("{text!r} was not made by sortable()", text=text))
    if text[1:] == INFINITE:
        return math.inf
    exact = Decimal(f"0.{text[5:]}e{int(text[1:4]) - BIAS + 1}")
    return int(exact) if exact == int(exact) else float(exact)
