"""A result's rows as Java's TextOutputFormat writes them, whichever language wrote the result."""

import json
import math
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from mrlab.result.finished import FinishedStep


def text_rows(step: FinishedStep) -> Iterator[str]:
    return (
        "\t".join(_side(side) for side in pair if side is not None)  # None is NullWritable
        for pairs in step.batches()
        for pair in pairs
    )


def _side(value: Any) -> str:
    return "\t".join(map(_field, value)) if isinstance(value, list | tuple) else _field(value)


def _field(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, float) and math.isfinite(value):
        return _double(value)
    return json.dumps(value, ensure_ascii=False, default=repr)  # true, NaN and Infinity, as in Java


def _double(number: float) -> str:
    """The number as Double.toString writes it: Python's digits, but 1.0E7 and 1.0E-4."""
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    digits, exponent = f"{Decimal(repr(number)).normalize():E}".split("E")
    return f"{digits if '.' in digits else f'{digits}.0'}E{int(exponent)}"
