"""Part files, as Hadoop's TextOutputFormat writes them."""

import io
from collections.abc import Iterable
from itertools import repeat
from operator import add

from mrlab.simulator.settings import Settings
from mrlab.simulator.streaming import Record


def write_part(settings: Settings, records: Iterable[Record]) -> bytes:
    """A line for each record: key, separator, value. So a line that had no tab gains one."""
    part, separator = io.BytesIO(), settings.part_separator
    part.writelines(map(add, map(separator.join, records), repeat(b"\n")))
    return part.getvalue()
