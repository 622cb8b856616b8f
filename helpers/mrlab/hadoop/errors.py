"""Two early ends of a run: a full disk, which Hadoop reports in many ways, and an interrupt."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from mrlab.errors import HadoopError
from mrlab.messages import tr

SIGNS = re.compile(
    "No space left on device|Disk quota exceeded|DiskSpace quota of|Resources are low on NN"
    "|Could not find any valid local directory|No space available in any of the local"
    # It says the same of nodes that it can't reach, but counts those as excluded.
    r"|could only be \w+ to 0 .* (?:no|0) node\(s\) are excluded"
)
# A task can reach the nodes, so there an excluded node is one whose disk has only just filled.
SIGNS_IN_A_TASK = re.compile(rf"{SIGNS.pattern}|could only be \w+ to 0 ")


class DiskFullError(HadoopError):
    def __init__(self, detail: str) -> None:
        super().__init__(
            tr(
                "A disk or a quota is full, so this run has no result.\n"
                "{detail}\n"
                "Free some space, and run it again. When no job runs, you may delete mrlab's "
                "copies of inputs in HDFS: /tmp/mrlab-inputs or, at a school, tmp/mrlab-inputs in "
                "your home.",
                detail=detail,
            )
        )


def check_for_full_disk(text: str, signs: re.Pattern[str] = SIGNS) -> None:
    for line in text.splitlines():
        if signs.search(line):
            raise DiskFullError(line.strip()[:400]) from None


class HadoopInterrupt(KeyboardInterrupt):
    """An interrupt that a notebook shows as one line. `except Exception` lets it pass."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class JobKilledInterrupt(HadoopInterrupt):
    """The job had been submitted, and has now ended."""


@contextmanager
def brief_interrupts() -> Iterator[None]:
    """Show an interrupt with no traceback, since it was the user's own wish."""
    try:
        yield
    except HadoopInterrupt:
        raise
    except KeyboardInterrupt:
        raise HadoopInterrupt(tr("Interrupted.")) from None
