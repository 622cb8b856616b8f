"""Run a trial: do its two schedules give one answer? If not, find a small input that shows it."""

from dataclasses import dataclass, field, replace
from functools import partial

from mrlab.auditing.answers import Judge
from mrlab.auditing.outcomes import Outcome
from mrlab.auditing.processes import Rerun
from mrlab.auditing.report import answer, example
from mrlab.auditing.rounding import rounds
from mrlab.auditing.samples import shrink
from mrlab.auditing.schedules import Choices
from mrlab.auditing.source import JobCode
from mrlab.auditing.trials import Trial
from mrlab.inputs import InputFile
from mrlab.messages import tr
from mrlab.planning.phases import Phase
from mrlab.planning.plan import Step


@dataclass
class Comparer:
    steps: list[Step]
    inputs: list[InputFile]
    source: JobCode
    rerun: Rerun
    judge: Judge
    outcomes: dict[Choices, Outcome] = field(default_factory=dict)

    def run(self, choices: Choices) -> Outcome:
        if choices not in self.outcomes:
            self.outcomes[choices] = self.rerun(self.inputs, choices)
        return self.outcomes[choices]

    def adds_tasks(self, candidates: list[Trial], phase: Phase) -> bool:
        """Some trial divides a step's records among more tasks of this phase."""
        more = (self.run(trial.other).tasks - self.run(trial.one).tasks for trial in candidates)
        return any(kind is phase for tasks in more for _, kind in tasks)

    def first(self, candidates: list[Trial]) -> Trial | None:
        """The first trial that changes the answer."""
        return next((trial for trial in candidates if self._difference(trial, self.inputs)), None)

    def locate(self, candidates: list[Trial]) -> Trial | None:
        """The same, narrowed to one step if one is enough."""
        trial = self.first(candidates)
        return trial and (self.first([trial.only_in(s.index) for s in self.steps[::-1]]) or trial)

    def writes_the_same(self, trial: Trial) -> bool:
        """The step that was changed wrote the same records, so a later one is the cause."""
        step, one, other = trial.other.step, self.run(trial.one), self.run(trial.other)
        if step is None or step >= min(len(one.outputs), len(other.outputs)):
            return False
        judge = Judge(self.steps[step].read_output)
        return judge.same(Outcome([one.outputs[step]]), Outcome([other.outputs[step]]))

    def small_example(self, trial: Trial) -> str:
        inputs, one, other = self.inputs, self.run(trial.one), self.run(trial.other)
        failures = (one.failure, other.failure)

        def shows(fewer: list[InputFile]) -> bool:
            nonlocal inputs, one, other
            both = self._difference(trial, fewer)
            # A new crash would be another fault: that of an input which the job never gets.
            if not both or (both[0].failure, both[1].failure) != failures:
                return False
            inputs, (one, other) = fewer, both
            return True

        shrink(inputs, shows)
        labels = [tr(label, count=trial.other.reducers) for label in trial.labels]
        answers = {
            labels[0]: answer(one, other, self.judge, trial.ordered),
            labels[1]: answer(other, one, self.judge, trial.ordered),
        }
        return example(inputs, answers)

    def _difference(self, trial: Trial, inputs: list[InputFile]) -> tuple[Outcome, Outcome] | None:
        """The two outcomes, unless they are the same answer."""
        run = self.run if inputs is self.inputs else partial(self.rerun, inputs)
        one, other = run(trial.one), run(trial.other)
        if self.judge.same(one, other, trial.ordered) or self._is_rounding(trial, inputs):
            return None
        return one, other

    def _is_rounding(self, trial: Trial, inputs: list[InputFile]) -> bool:
        if not (trial.reorders and any(map(rounds, self.source.nodes))):
            return False
        one, other = (self.rerun(inputs, replace(c, steady=True)) for c in (trial.one, trial.other))
        return not one.failure and self.judge.same(one, other, trial.ordered)
