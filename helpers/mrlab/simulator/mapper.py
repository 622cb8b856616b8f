"""The map task: it reads one split."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from mrlab.errors import JobError
from mrlab.inputs.headers import with_header_hint
from mrlab.planning.phases import Phase
from mrlab.simulator.output import write_part
from mrlab.simulator.runtime.context import Context
from mrlab.simulator.runtime.dispatch import run_task
from mrlab.simulator.runtime.task import Task
from mrlab.simulator.splits import Split
from mrlab.simulator.streaming import Groups


def map_lines(context: Context, split: Split) -> Groups:
    """The mapper's records, gathered by key."""
    return context.schedule.attempt(Phase.MAPPER, split, partial(_map, context, split))


def map_only(context: Context, split: Split) -> bytes:
    """The part file of a step with no reducers: the mapper's records, not sorted or combined."""
    return context.schedule.attempt(Phase.MAPPER, split, partial(_map_to_part, context, split))


def _map(context: Context, split: Split) -> Groups:
    with _explained(split):
        groups, counters = run_task(
            context, Phase.MAPPER, split.number, lambda task: task.groups(task.map(split))
        )
    context.counters.update(counters)
    _count(context, split, sum(map(len, groups.values())))
    return groups


def _map_to_part(context: Context, split: Split) -> bytes:
    def work(task: Task[Any]) -> bytes:
        return write_part(task.records(task.map(split)), context.settings)

    with _explained(split):
        part, counters = run_task(context, Phase.MAPPER, split.number, work)
    context.counters.update(counters)
    _count(context, split, part.count(b"\n"))
    return part


@contextmanager
def _explained(split: Split) -> Iterator[None]:
    try:
        yield
    except JobError as error:
        error.args = (with_header_hint(str(error), split.file, split.start),)
        raise


def _count(context: Context, split: Split, records: int) -> None:
    context.counters.add("Map input records", split.line_count())
    context.counters.add("Map output records", records)
