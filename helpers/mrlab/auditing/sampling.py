"""Choose the sample of a large input that is audited: a small one in which keys repeat.

If no key has several values, a combiner and the order of values can show no mistake.
"""

import io
import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, pairwise
from math import ceil
from typing import NamedTuple

from mrlab.auditing.reruns import Rerunner
from mrlab.auditing.reruns.outcome import Outcome
from mrlab.auditing.reruns.schedule import Choices, Probe
from mrlab.auditing.shrinking import smaller_inputs
from mrlab.inputs import InputFile
from mrlab.planning.plan import Step

MOST_FILES, MOST_LINES, MOST_BYTES = 8, 1000, 40_000  # of the first sample
STRETCHES = 4
SCALES = (1, 3, 9, 27, 81, 243)  # each sample's size, as a multiple of the first
THINNED = 10  # the scale to which a larger sample is thinned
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
        """The repeats in each step that shuffles, or None if the job fails."""
        outcome = Rerunner(steps, [], seed).run(files, SURVEY)
        return None if outcome.failure else [Repeats.of(step, outcome) for step in shuffles]

    def keeps_repeats(files: list[InputFile]) -> bool:
        kept = _shares(survey(files) or [])
        return bool(kept) and all(now or not was for now, was in zip(kept, most, strict=True))

    best, most = list[InputFile](), list[float]()
    for files in _larger_samples(whole, seed):
        if not shuffles or (files is whole and not best):
            return files
        if (repeats := survey(files)) is None:  # the audit must say why
            return _thin(files, lambda fewer: survey(fewer) is None)
        if not best or sum(_shares(repeats)) > sum(most):
            best, most = files, _shares(repeats)
        if min(most) == 1 or sum(each.records for each in repeats) > MOST_RECORDS:
            break
    return _thin(best, keeps_repeats) if any(most) else best


def _shares(repeats: list[Repeats]) -> list[float]:
    return [share for each in repeats for share in each.shares()]


def line_count(files: list[InputFile]) -> int:
    return sum(file.data.count(b"\n") for file in files)


def _larger_samples(files: list[InputFile], seed: int) -> Iterator[list[InputFile]]:
    """Larger and larger samples, until one is `files` itself or has the last scale."""
    for scale in SCALES:
        if len(files) <= 2 * MOST_FILES * scale and fits(files, scale):
            yield files
            return
        dice = random.Random(seed)
        chosen = sorted(
            sorted(range(len(files)), key=lambda _: dice.random())[: MOST_FILES * scale]
        )
        yield [_stretches(files[number], scale, len(chosen), dice) for number in chosen]


def fits(files: list[InputFile], scale: int) -> bool:
    """Whether the files are no larger than a sample of this scale."""
    size = sum(len(file.data) for file in files)
    return line_count(files) <= MOST_LINES * scale and size <= MOST_BYTES * scale


def _stretches(file: InputFile, scale: int, shares: int, dice: random.Random) -> InputFile:
    """Stretches of neighbouring lines, among them the first, which may be a header."""
    lines, size = line_count([file]), len(file.data)
    wanted = min(MOST_LINES, MOST_BYTES * lines // max(size, 1)) * scale // shares
    if wanted >= lines:
        return file
    parts = min(STRETCHES * scale, max(wanted, 2), lines)
    length, region = max(wanted // parts, 1), lines // parts
    starts = [0] + [n * region + int(dice.random() * (region - length)) for n in range(1, parts)]
    gaps = [0] + [after - before - length for before, after in pairwise(starts)]
    unread = io.BytesIO(file.data)  # a list of all the lines would take many times their size
    return replace(file, data=b"".join(b"".join(islice(unread, n, n + length)) for n in gaps))


def _thin(files: list[InputFile], keeps: Callable[[list[InputFile]], bool]) -> list[InputFile]:
    """The files less lines that `keeps` can do without, until they are quick to rerun."""
    if fits(files, THINNED):
        return files
    for fewer in smaller_inputs(files, keeps):
        if fits(fewer, THINNED):
            break
    return fewer
