"""Run a task of the kind that its phase needs: a function or a command."""

from collections.abc import Callable, Iterator

from mrlab.errors import JobError
from mrlab.planning.phases import Phase
from mrlab.simulator.runtime.command import CommandTask
from mrlab.simulator.runtime.context import Context
from mrlab.simulator.runtime.function import FunctionTask
from mrlab.simulator.schedule import Output
from mrlab.simulator.sort import Run
from mrlab.simulator.splits import Split
from mrlab.simulator.streaming import Record


def run_task(
    context: Context,
    phase: Phase,
    number: int,
    given: Split | Run,
    collect: Callable[[Iterator[Record]], Output],
) -> Output:
    """What `collect` makes of the records that the task writes."""
    if context.step.doubt and not context.schedule.in_background:
        raise JobError(context.step.doubt)
    if context.step.is_function(phase):
        return FunctionTask(context, phase, number).run(given, collect)
    return collect(CommandTask(context, phase, number).records(given))
