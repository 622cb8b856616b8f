"""From map tasks to reducers: each side's part of the shuffle, under the step's settings."""

from functools import partial

from mrlab.simulator.combine import run_combiner
from mrlab.simulator.partition import partition
from mrlab.simulator.runtime.context import Context
from mrlab.simulator.sort import Run, sort
from mrlab.simulator.streaming import Groups


def partition_keys(context: Context, records: Groups) -> list[Groups]:
    return partition(records, context.settings.partitioner, context.step.reducers)


def sort_keys(context: Context, share: Groups) -> Run:
    return sort(share, context.settings.comparator)


def merge_shares(context: Context, reducer: int, shares: list[Run]) -> Run:
    combiner = partial(run_combiner, context, context.splits[0])
    merged = context.schedule.merge(shares, context.settings.comparator, combiner)
    if context.observer:
        context.observer.shuffled(reducer, shares, merged)
    return merged
