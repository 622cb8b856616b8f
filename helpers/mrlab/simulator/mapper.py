"""The map task: it reads one split."""

from collections.abc import Iterator

from mrlab.simulator.context import Context
from mrlab.simulator.output import write_part
from mrlab.simulator.splits import Split
from mrlab.simulator.streaming import Groups, Record, group
from mrlab.simulator.task import running


def map_task(context: Context, split: Split) -> Groups:
    """The mapper's records, gathered by key."""
    if context.step.has("mapper"):
        with running(context, "mapper", split.number) as task:
            groups = task.groups(task.map(split))
        context.counters.update(task.counters)
    else:
        groups = group(_cat(context, split))
    _count(context, split, sum(map(len, groups.values())))
    return groups


def map_only_task(context: Context, split: Split) -> bytes:
    """With no reducers, nothing is sorted or combined: the records are the part file."""
    settings = context.settings
    if context.step.has("mapper"):
        with running(context, "mapper", split.number) as task:
            part = write_part(task.records(task.map(split)), settings)
        context.counters.update(task.counters)
    else:
        part = write_part(_cat(context, split), settings)
    _count(context, split, part.count(b"\n"))
    return part


def _cat(context: Context, split: Split) -> Iterator[Record]:
    """mrjob gives a later step that has no mapper the command `cat`."""
    for number, line in enumerate(split.lines(), 1):
        key, value = context.settings.map_output.cut(line)
        if context.observer:
            context.observer("mapper", split.number, number, key, value)
        yield key, value


def _count(context: Context, split: Split, records: int) -> None:
    context.counters.add("Map input records", split.line_count())
    context.counters.add("Map output records", records)
