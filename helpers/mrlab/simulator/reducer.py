"""The reduce task: it reads one partition in key order, and writes one part file."""

from itertools import groupby

from mrlab.simulator.context import Context
from mrlab.simulator.output import write_part
from mrlab.simulator.sort import Run
from mrlab.simulator.task import running


def reduce_task(context: Context, number: int, run: Run) -> bytes:
    part = _reduce(context, number, run) if context.step.has("reducer") else _identity(context, run)
    groups = groupby(key for key, _ in run)  # by their bytes, even if the comparator ties them
    context.counters.add("Reduce input groups", sum(1 for _ in groups))
    context.counters.add("Reduce input records", sum(len(values) for _, values in run))
    context.counters.add("Reduce output records", part.count(b"\n"))
    return part


def _reduce(context: Context, number: int, run: Run) -> bytes:
    with running(context, "reducer", number) as task:
        part = write_part(task.records(task.reduce(run)), context.settings)
    if not run:  # Hadoop starts a reducer that has no input, but never listens to it
        return b""
    context.counters.update(task.counters)
    return part


def _identity(context: Context, run: Run) -> bytes:
    """What Hadoop does when a step asks for reducers and has no reducer."""
    return write_part(((key, value) for key, values in run for value in values), context.settings)
