"""Hadoop Streaming in miniature. `run_step` is the whole story; each stage has its own file."""

from mrlab.inputs import InputFile
from mrlab.plan import Step
from mrlab.result import StepResult, part_name
from mrlab.simulator.combine import combine
from mrlab.simulator.context import Context, Observer
from mrlab.simulator.fastcodec import Memos
from mrlab.simulator.mapper import map_only_task, map_task
from mrlab.simulator.partition import partition
from mrlab.simulator.reducer import reduce_task
from mrlab.simulator.settings import read_settings
from mrlab.simulator.sort import Run, merge, sort
from mrlab.simulator.splits import Split, split_input
from mrlab.simulator.workers import run_tasks


def run_steps(steps: list[Step], inputs: list[InputFile]) -> list[StepResult]:
    """Run a job: each step reads the part files of the step before."""
    for step in steps:
        read_settings(step)  # refuse a later step before the first has taken any time
    memos: Memos = {}
    results = [run_step(steps[0], inputs, memos=memos)]
    for step in steps[1:]:
        results.append(run_step(step, results[-1]._as_inputs(), memos=memos))
    return results


def run_step(
    step: Step,
    inputs: list[InputFile],
    observer: Observer | None = None,
    memos: Memos | None = None,
) -> StepResult:
    """Split, map, combine, shuffle, reduce."""
    settings = read_settings(step)
    splits = split_input(inputs, settings.maps, settings.min_split_size)
    context = Context(step, settings, splits, observer, memos={} if memos is None else memos)
    with context.reporter.showing():
        if settings.reduces == 0:
            parts = run_tasks(context, lambda split: map_only_task(context, split), splits)
        else:
            spills = run_tasks(context, lambda split: map_side(context, split), splits)
            parts = run_tasks(
                context,
                lambda reducer: reduce_task(context, reducer, shuffle(context, spills, reducer)),
                range(settings.reduces),
            )
    named_parts = {part_name(number): data for number, data in enumerate(parts)}
    return StepResult(named_parts, context.counters.by_group(), step, inputs)


def map_side(context: Context, split: Split) -> list[Run]:
    """One map task's spill: a sorted and combined run of records for each reducer."""
    settings = context.settings
    shares = partition(map_task(context, split), settings.partitioner, settings.reduces)
    return [combine(context, split, sort(share, settings.comparator)) for share in shares]


def shuffle(context: Context, spills: list[list[Run]], reducer: int) -> Run:
    """A reducer fetches its run from every map task, and merges them."""
    return merge([spill[reducer] for spill in spills], context.settings.comparator)
