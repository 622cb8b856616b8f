"""Keys with several values. Without them, a combiner and the order of values show no mistake."""

from collections import defaultdict
from math import ceil
from typing import NamedTuple

from mrlab.auditing.outcomes import Outcome
from mrlab.auditing.reruns import Rerunner
from mrlab.auditing.samples import larger_samples, thin
from mrlab.auditing.schedules import Choices, Probe
from mrlab.inputs import InputFile
from mrlab.planning.plan import Step

# With three map tasks, even a mapper that gathers its counts can give a key three values.
SURVEY = Choices(splits=3, probe=Probe.KEEP_SHUFFLE)
ENOUGH_KEYS = 10
MOST_RECORDS = 100_000  # a sample that shuffles more is the last: one line may give many records


class Repeats(NamedTuple):
    """How many keys reach a step's reducers, and how many of them have several values."""

    records: int
    keys: int
    twice: int  # or more often
    thrice: int
    telling: int  # three values that are not all the same, unless no values differ at all

    @classmethod
    def of(cls, step: Step, survey: Outcome) -> "Repeats":
        groups = _values_by_key(step, survey)
        thrice = [values for values in groups if len(values) >= 3]
        varied = len({value for values in groups for value in values}) > 1
        telling = sum(len(set(values)) > 1 for values in thrice) if varied else len(thrice)
        twice = sum(len(values) >= 2 for values in groups)
        return cls(sum(map(len, groups)), len(groups), twice, len(thrice), telling)

    def shares(self) -> list[float]:
        """Each count as a share of what is enough: ten keys, or half of a few."""
        enough = min(ENOUGH_KEYS, ceil(self.keys / 2)) or 1
        return [min(count / enough, 1) for count in (self.twice, self.thrice, self.telling)]


def _values_by_key(step: Step, survey: Outcome) -> list[list[bytes]]:
    groups: dict[bytes, list[bytes]] = defaultdict(list)
    for run in survey.shuffled.get(step.index, []):
        for key, values in run:
            if step.program.sort_values:  # what Hadoop takes for the key holds the value too
                key, _, start = key.partition(b"\t")
                values = [start + value for value in values]
            groups[key] += values
    return list(groups.values())


def sample_with_repeats(whole: list[InputFile], steps: list[Step], seed: int) -> list[InputFile]:
    """The smallest sample in which keys repeat enough in every step, or as much as they ever do.

    Only the job knows a line's keys, and a script does not tell which line gave which. So the job
    is run on larger and larger samples.
    """
    shuffles = [step for step in steps if step.reducers]

    def survey(files: list[InputFile]) -> list[Repeats] | None:
        """None if the job fails."""
        outcome = Rerunner(steps, [], seed).run(files, SURVEY)
        return None if outcome.failure else [Repeats.of(step, outcome) for step in shuffles]

    def keeps_repeats(files: list[InputFile]) -> bool:
        kept = _shares(survey(files) or [])
        return bool(kept) and all(now or not was for now, was in zip(kept, most, strict=True))

    best, most = list[InputFile](), list[float]()
    for files in larger_samples(whole, seed):
        if not shuffles or (files is whole and not best):
            return files
        if (repeats := survey(files)) is None:  # the audit must say why
            return thin(files, lambda fewer: survey(fewer) is None)
        if not best or sum(_shares(repeats)) > sum(most):
            best, most = files, _shares(repeats)
        if min(most) == 1 or sum(each.records for each in repeats) > MOST_RECORDS:
            break
    return thin(best, keeps_repeats) if any(most) else best


def _shares(repeats: list[Repeats]) -> list[float]:
    return [share for each in repeats for share in each.shares()]
