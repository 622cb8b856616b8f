"""What the tasks of one step share."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from mrlab.host.patching import set_environment
from mrlab.inputs import InputFile
from mrlab.messages import tr
from mrlab.planning.phases import Phase
from mrlab.planning.plan import Step
from mrlab.result.finished import FinishedStep, part_name
from mrlab.simulator.observer import Observer
from mrlab.simulator.runtime.counters import Counters
from mrlab.simulator.runtime.folder import WorkingFolder
from mrlab.simulator.runtime.reporter import Reporter
from mrlab.simulator.runtime.watchdog import Watchdog
from mrlab.simulator.schedule import Schedule
from mrlab.simulator.settings import read_settings
from mrlab.simulator.splits import Split

LONGEST_VARIABLE = 20_000  # as Hadoop advises: no process could start with a much longer one


class Context:
    """A step's settings, splits, counters and limits. Its tasks run in its `with` block."""

    def __init__(
        self,
        step: Step,
        inputs: list[InputFile],
        splits: list[Split],
        schedule: Schedule,
        observer: Observer | None,
    ) -> None:
        self.step, self.inputs, self.splits = step, inputs, splits
        self.schedule, self.observer, self.settings = schedule, observer, read_settings(step)
        self.counters, self.watchdog = Counters(), Watchdog()
        self.reporter = Reporter(tr("Simulating {step}", step=step), len(splits), step.reducers)
        self.warned: set[Phase] = set()  # about print(), or about a command's early end
        self.folder = WorkingFolder(step.program.side_files, executable=bool(step.commands))
        self.input_uris = ",".join(file.uri for file in inputs)[:LONGEST_VARIABLE]
        self.environment = os.environ.copy()  # the user's own, to which a task's are added

    def __enter__(self) -> None:
        if self.observer:
            self.observer.started(self.splits)
        if not self.schedule.in_background:
            self.reporter.show()

    def __exit__(self, *error: Any) -> None:
        self.reporter.closing.__exit__(*error)

    @contextmanager
    def running_tasks(self) -> Iterator[None]:
        """Guard this process while it runs tasks, and clean up after them."""
        try:
            with closing(self.folder), self.watchdog.guarding(str(self.step.program.file.path)):
                yield
        finally:
            set_environment(self.environment)

    def result(self, parts: list[bytes]) -> FinishedStep:
        named = {part_name(number): data for number, data in enumerate(parts)}
        return FinishedStep(self.step, self.inputs, named, self.counters.by_group())
