"""Part files, as Hadoop's TextOutputFormat writes them."""

import io
from collections.abc import Iterable

from mrlab.simulator.settings import Settings
from mrlab.simulator.streaming import Record


def write_part(records: Iterable[Record], settings: Settings) -> bytes:
    """Key, separator, value. So a line that had no tab gains one at its end."""
    part = io.BytesIO()
    part.writelines(key + settings.part_separator + value + b"\n" for key, value in records)
    return part.getvalue()
