"""Sample a mapper's keys, and cut them into one range for each reducer. Both engines use this."""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, compress

from mrlab.errors import InputError, JobError
from mrlab.host.patching import silence
from mrlab.host.streams import blocks
from mrlab.inputs import Input, InputFile, Text, in_memory
from mrlab.planning.plan import Step
from mrlab.simulator.limits import LARGEST_INPUT
from mrlab.simulator.mapper import map_lines
from mrlab.simulator.runtime.context import Context
from mrlab.simulator.schedule import Schedule
from mrlab.simulator.splits import Split

LINES_FOR_A_REDUCER = 1000


def with_split_points(step: Step, inputs: Sequence[Input]) -> Step:
    """The step, with split points from a sample of its input if it needs them."""
    if not step.samples_ranges:
        return step
    files = [each for each in inputs if isinstance(each, Text)]
    if len(files) < len(inputs):
        raise InputError.tr(
            "The ranges of {step} come from a sample, so its input must be local.", step=step
        )
    try:
        keys = _keys(step, _sample(files, LINES_FOR_A_REDUCER * step.reducers))
    except JobError:  # a line may need the one before. If not, this names the bad line
        if sum(file.size for file in files) > LARGEST_INPUT:
            raise
        keys = _keys(step, list(map(in_memory, files)))
    return replace(step, split_points=split_points(keys, step.reducers))


def _sample(files: list[Text], size: int) -> list[InputFile]:
    """About `size` lines. Each has the same chance, and every run takes the same ones."""
    total = sum(block.count(b"\n") for file in files for block in blocks(file.open()))
    dice = random.Random(0)
    chosen = (dice.random() * total < size for _ in range(total))
    return [sample for file in files if (sample := _chosen_lines(file, chosen)).data]


def _chosen_lines(file: Text, chosen: Iterator[bool]) -> InputFile:
    with file.open() as lines:
        data = b"".join(compress(lines, chosen))
    if isinstance(file, InputFile):
        return replace(file, data=data)
    return InputFile(file.name, file.uri, data, splittable=file.splittable)


def _keys(step: Step, files: list[InputFile]) -> dict[bytes, int]:
    """The number of records for each key."""
    splits = [Split(number, file, 0, file.stored_size) for number, file in enumerate(files)]
    context, counts = Context(step, files, splits, Schedule(), None), Counter[bytes]()
    with silence(), context.running_tasks():
        for split in splits:
            for key, values in map_lines(context, split).items():
                # With SORT_VALUES a key holds its value, and must not be cut from the others.
                counts[key.partition(b"\t")[0] if step.program.sort_values else key] += len(values)
    return counts


def split_points(counts: dict[bytes, int], reducers: int) -> tuple[bytes, ...]:
    """The first key of each reducer but the first. Hadoop wants no two the same."""
    keys = sorted(counts) or [b""]
    so_far = list(accumulate(counts.get(key, 1) for key in keys))
    points: list[bytes] = []
    for number in range(1, reducers):
        key = keys[bisect_right(so_far, so_far[-1] * number // reducers)]
        points.append(max(key, points[-1] + b"\x01") if points else key)
    return tuple(points)
