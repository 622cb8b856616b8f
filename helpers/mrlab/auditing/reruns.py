"""Run a whole job again, under other choices."""

import random
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

from mrlab.auditing.outcomes import Failure, Outcome
from mrlab.auditing.rounding import steadied
from mrlab.auditing.schedules import Choices, ChosenSchedule, Done
from mrlab.auditing.shared_state import Handover
from mrlab.errors import JobError, NotModelledError
from mrlab.inputs import InputFile, in_memory
from mrlab.planning.plan import Step
from mrlab.simulator.pipeline import run_step
from mrlab.simulator.ranges import with_split_points

SEPARATORS = ("stream.map.output.field.separator", "stream.reduce.input.field.separator")


@dataclass
class Rerunner:
    steps: list[Step]
    free: Collection[int]  # the steps that leave their number of reducers open
    seed: int
    done: Done = field(default_factory=dict)

    def run(self, inputs: list[InputFile], choices: Choices) -> Outcome:
        steps = self._steadied if choices.steady else self.steps
        if not choices.shared:
            return self._run(steps, inputs, choices, self.done)
        handover = Handover()
        steps = [handover.watch(step) for step in steps]
        outcome = self._run(steps, inputs, choices, {})
        if handover.start_sharing():
            outcome = self._run(steps, inputs, choices, {})
            outcome.handed_over = sorted(handover.given)
        return outcome

    @cached_property
    def _steadied(self) -> list[Step]:
        try:
            return list(map(steadied, self.steps))
        except ValueError:  # Python 3.11 can't write every f-string back as source
            return self.steps

    def _run(
        self, steps: list[Step], inputs: list[InputFile], choices: Choices, done: Done
    ) -> Outcome:
        outcome, users_state = Outcome(), random.getstate()
        try:
            for step in steps:
                schedule = ChosenSchedule(*self._adapt(step, choices), self.seed, done, outcome)
                finished = run_step(with_split_points(schedule.step, inputs), inputs, schedule)
                outcome.outputs.append(b"".join(finished.parts.values()).splitlines())
                if schedule.choices.keys is not None:
                    break
                inputs = list(map(in_memory, finished.as_inputs()))
        except (JobError, NotModelledError) as error:
            outcome.failure = outcome.failure or Failure(type(error).__name__)
        finally:
            random.setstate(users_state)
        return outcome

    def _adapt(self, step: Step, choices: Choices) -> tuple[Step, Choices]:
        """The step with its number of reducers, and the choices that apply to it."""
        if choices.step not in (None, step.index):
            return step, Choices(attempt=choices.attempt, steady=choices.steady)
        if choices.reducers and (choices.overrule or step.index in self.free):
            step = replace(step, conf=step.conf | {"mapreduce.job.reduces": str(choices.reducers)})
        if choices.separator:
            step = replace(step, conf=step.conf | dict.fromkeys(SEPARATORS, choices.separator))
        return step, choices
