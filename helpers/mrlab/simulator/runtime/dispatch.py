"""Run a task of the kind that its phase needs: a function, a command, or a plain copy."""

from collections.abc import Callable
from typing import Any, TypeVar

from mrlab.errors import JobError
from mrlab.planning.phases import Phase
from mrlab.simulator.runtime.command import Cat, CommandTask
from mrlab.simulator.runtime.context import Context
from mrlab.simulator.runtime.counters import Counters
from mrlab.simulator.runtime.function import run_function
from mrlab.simulator.runtime.task import Task

Output = TypeVar("Output")


def run_task(
    context: Context, phase: Phase, number: int, work: Callable[[Task[Any]], Output]
) -> tuple[Output, Counters]:
    """What `work` makes of the task, and the task's counters."""
    if context.step.doubt and not context.schedule.in_background:
        raise JobError(context.step.doubt)
    if context.step.is_function(phase):
        return run_function(context, phase, number, work)
    task = (CommandTask if context.step.has(phase) else Cat)(context, phase, number)
    return work(task), task.counters
