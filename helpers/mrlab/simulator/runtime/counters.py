"""Hadoop's record counters, and the job's own, which tasks report on standard error."""

import re
from collections import Counter

from mrlab.errors import JobError
from mrlab.messages import deferred, tr
from mrlab.result.finished import FRAMEWORK, FinishedStep

REPORT = re.compile(r"reporter:counter:([^,]*),([^,]*),([-+]?[0-9]+)")
MOST_COUNTERS, MOST_GROUPS = 120, 50
# The sizes of those of Hadoop's own groups that count towards the limits.
FILE_COUNTERS, SHUFFLE_COUNTERS = [1, 1], 6
USE_KEYS = deferred("To count many different things, yield them as keys.")


class Counters(Counter[tuple[str, str]]):
    def add(self, name: str, amount: int) -> None:
        self[FRAMEWORK, name] += amount

    def report(self, line: str) -> bool:
        """Take a line of standard error, and say whether it was a report to Hadoop."""
        match = REPORT.fullmatch(line.strip())
        if match:
            self[_shorten(match[1], 128), _shorten(match[2], 64)] += int(match[3])
        return bool(match) or line.startswith("reporter:status:")

    def by_group(self) -> dict[str, dict[str, int]]:
        groups: dict[str, dict[str, int]] = {FRAMEWORK: {}}
        for (group, name), count in self.items():
            groups.setdefault(group, {})[name] = count
        return groups


def check_counters(done: FinishedStep) -> None:
    own = [names for group, names in done.counters.items() if group != FRAMEWORK]
    hadoops = [*FILE_COUNTERS, SHUFFLE_COUNTERS] if done.step.reducers else FILE_COUNTERS
    count, most = sum(map(len, own)), MOST_COUNTERS - sum(hadoops)
    if count > most:
        raise JobError.tr(
            "The job made {count:,} counters. Hadoop allows {limit}, which leaves {most} "
            "beside its own. {use_keys}",
            count=count,
            limit=MOST_COUNTERS,
            most=most,
            use_keys=tr(USE_KEYS),
        )
    if len(own) > (most := MOST_GROUPS - len(hadoops)):
        raise JobError.tr(
            "The job made {count:,} groups of counters. Hadoop allows {limit}, which leaves "
            "{most} beside its own. {use_keys}",
            count=len(own),
            limit=MOST_GROUPS,
            most=most,
            use_keys=tr(USE_KEYS),
        )


def _shorten(name: str, limit: int) -> str:
    return name if len(name) <= limit else name[: limit - 1]
