"""A lab's sections, with the times that their headings give."""

import re
from typing import NamedTuple

HEADING = re.compile(r"^## (.*?)(?: \((optional, )?(\d+) min\))?$", re.M)


class Section(NamedTuple):
    title: str
    optional: bool
    minutes: int


def sections(cells):
    found = [h for c in cells if c.cell_type == "markdown" for h in HEADING.findall(c.source)]
    return [Section(title, bool(optional), int(minutes or 0)) for title, optional, minutes in found]
