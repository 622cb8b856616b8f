"""The kinds of task. Each reads a split or a run, and writes records."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

from mrlab.planning.phases import Phase
from mrlab.simulator.runtime.command import Cat, CommandTask
from mrlab.simulator.runtime.context import Context
from mrlab.simulator.runtime.function import running_function
from mrlab.simulator.runtime.task import Task


def running(context: Context, phase: Phase, number: int) -> AbstractContextManager[Task[Any]]:
    if context.step.is_function(phase):
        return running_function(context, phase, number)
    kind = CommandTask if context.step.has(phase) else Cat
    return nullcontext(kind(context, phase, number))


def run_task(context: Context, phase: Phase, number: int, work: Any) -> Any:
    with running(context, phase, number) as task:
        return work(task), task.counters
