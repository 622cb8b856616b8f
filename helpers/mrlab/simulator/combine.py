"""The combiner: a reducer on the map side, which shrinks what the shuffle must carry."""

from mrlab.simulator.context import Context
from mrlab.simulator.sort import Run
from mrlab.simulator.splits import Split
from mrlab.simulator.task import running


def combine(context: Context, split: Split, run: Run) -> Run:
    """Run once for each non-empty partition of a map task, as Hadoop does in a small job.

    Its output is neither sorted nor partitioned again.
    """
    if not (run and context.step.has("combiner")):
        context.counters.add("Combine input records", 0)
        context.counters.add("Combine output records", 0)
        return run
    with running(context, "combiner", split.number) as task:
        combined = [(key, [value]) for key, value in task.records(task.reduce(run))]
    context.counters.update(task.counters)
    context.counters.add("Combine input records", sum(len(values) for _, values in run))
    context.counters.add("Combine output records", len(combined))
    return combined
