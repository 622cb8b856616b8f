"""When two floats count as one number. Their last digits depend on the order of adding."""

import math
from typing import NamedTuple

DIGITS = 10  # that no order of adding changes


class Tolerance(NamedTuple):
    """How far two numbers may lie apart: as a share of the larger, or else as a distance."""

    relative: float
    absolute: float

    def allows(self, a: float, b: float) -> bool:
        """Whether they count as equal. Two whole numbers are counts, and must be the same."""
        if isinstance(a, int) and isinstance(b, int):
            return a == b
        try:
            return math.isclose(a, b, rel_tol=self.relative, abs_tol=self.absolute)
        except OverflowError:  # a whole number that is larger than any float
            return False


BETWEEN_PROGRAMS = Tolerance(1e-6, 1e-12)  # an answer may use another formula than the solution
BETWEEN_RUNS = Tolerance(1e-7, 1e-9)  # of one job, whose sum may cancel to nearly 0


def without_noise(number: float) -> str:
    """The number as text, less the last digits."""
    return f"{number:.{DIGITS}g}"
