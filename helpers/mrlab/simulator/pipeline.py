"""The one pipeline. A run, the audit and the trace all go through it.

The schedule makes the choices that Hadoop is free to make, and the audit tries other ones.
The observer is told what each stage does, which is how the trace is drawn.
"""

from mrlab.inputs import InputFile
from mrlab.planning.plan import Step
from mrlab.result.finished import FinishedStep
from mrlab.simulator.combine import combine
from mrlab.simulator.mapper import map_lines, map_only
from mrlab.simulator.observer import Observer
from mrlab.simulator.reducer import reduce_groups
from mrlab.simulator.runtime.container import check_printed
from mrlab.simulator.runtime.context import Context
from mrlab.simulator.runtime.workers import run_tasks
from mrlab.simulator.schedule import Schedule
from mrlab.simulator.shuffle import merge_shares, partition_keys, sort_keys
from mrlab.simulator.sort import Run
from mrlab.simulator.splits import Split


def run_step(
    step: Step, inputs: list[InputFile], schedule: Schedule, observer: Observer | None = None
) -> FinishedStep:
    """Split, map, combine, shuffle, reduce."""
    splits = schedule.split(step, inputs)
    context = Context(step, inputs, splits, schedule, observer)

    def map_task(split: Split) -> list[Run]:
        records = map_lines(context, split)
        shares = partition_keys(context, records)  # one share for each reducer
        return [combine(context, split, sort_keys(context, share)) for share in shares]

    def reduce_task(reducer: int) -> bytes:
        shares = [output[reducer] for output in map_outputs]  # the shuffle
        groups = merge_shares(context, reducer, shares)
        return reduce_groups(context, reducer, groups)

    def map_only_task(split: Split) -> bytes:
        return map_only(context, split)

    with context:
        if step.reducers == 0:
            parts = run_tasks(context, map_only_task, splits)
        else:
            map_outputs = run_tasks(context, map_task, splits)
            parts = run_tasks(context, reduce_task, range(step.reducers))
    check_printed(context, parts)
    return context.result(parts)
