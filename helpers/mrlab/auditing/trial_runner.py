"""Run trials on one job: find one that changes its answer, and a small input that shows it."""

from dataclasses import dataclass, field, replace
from functools import partial

from mrlab.auditing.equivalence import Equivalence
from mrlab.auditing.job_code import JobCode
from mrlab.auditing.report import answer, example
from mrlab.auditing.reruns import Rerun
from mrlab.auditing.reruns.outcome import Outcome
from mrlab.auditing.reruns.rounding import rounds
from mrlab.auditing.reruns.schedule import Choices
from mrlab.auditing.shrinking import shrink
from mrlab.auditing.trials import SHUFFLE, USUAL, Trial
from mrlab.inputs import InputFile
from mrlab.messages import tr
from mrlab.planning.phases import Phase
from mrlab.planning.plan import Step
from mrlab.simulator.sort import Run


@dataclass
class TrialRunner:
    """A job, its input, and the outcome of each schedule that has been run on them."""

    steps: list[Step]
    inputs: list[InputFile]
    source: JobCode
    rerun: Rerun
    equivalence: Equivalence
    outcomes: dict[Choices, Outcome] = field(default_factory=dict)

    def run(self, choices: Choices) -> Outcome:
        """The outcome on the whole input. Each schedule is run only once."""
        if choices not in self.outcomes:
            self.outcomes[choices] = self.rerun(self.inputs, choices)
        return self.outcomes[choices]

    @property
    def usual(self) -> Outcome:
        """The outcome under the schedule of `mrlab.run`."""
        return self.run(USUAL)

    def shuffled(self, step: Step) -> list[Run]:
        """What each of the step's reducers reads, with no combiner run."""
        return self.run(SHUFFLE).shuffled.get(step.index, [])

    def adds_tasks(self, candidates: list[Trial], phase: Phase) -> bool:
        """Whether some trial divides a step's records among more tasks of this phase."""
        more = (self.run(trial.other).tasks - self.run(trial.one).tasks for trial in candidates)
        return any(kind is phase for tasks in more for _, kind in tasks)

    def first(self, candidates: list[Trial]) -> Trial | None:
        """The first trial that changes the answer."""
        return next((trial for trial in candidates if self._difference(trial, self.inputs)), None)

    def first_in_order(self, candidates: list[Trial]) -> Trial | None:
        """The first trial that changes the order of the output, if applied to the last step."""
        last = self.steps[-1].index
        return self.first([replace(trial, ordered=True).only_in(last) for trial in candidates])

    def locate(self, candidates: list[Trial]) -> Trial | None:
        """The first trial that changes the answer, narrowed to one step if one is enough."""
        trial = self.first(candidates)
        return trial and (self.first([trial.only_in(s.index) for s in self.steps[::-1]]) or trial)

    def writes_the_same(self, trial: Trial) -> bool:
        """Whether the trial's step wrote the same records, so that a later one is the cause."""
        step, one, other = trial.other.step, self.run(trial.one), self.run(trial.other)
        if step is None or step >= min(len(one.outputs), len(other.outputs)):
            return False
        equivalence = Equivalence(self.steps[step].read_output)
        return equivalence.same(Outcome([one.outputs[step]]), Outcome([other.outputs[step]]))

    def small_example(self, trial: Trial) -> str:
        """For a report: the least input found on which the trial fails, and both answers."""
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
        first, second = (tr(label, count=trial.other.reducers) for label in trial.labels)
        beside = partial(answer, equivalence=self.equivalence, ordered=trial.ordered)
        return example(inputs, {first: beside(one, other), second: beside(other, one)})

    def _difference(self, trial: Trial, inputs: list[InputFile]) -> tuple[Outcome, Outcome] | None:
        """The two outcomes, unless they are the same answer."""
        run = self.run if inputs is self.inputs else partial(self.rerun, inputs)
        one, other = run(trial.one), run(trial.other)
        if self.equivalence.same(one, other, trial.ordered) or self._is_rounding(trial, inputs):
            return None
        return one, other

    def _is_rounding(self, trial: Trial, inputs: list[InputFile]) -> bool:
        """Whether the answers differ only because rounding has magnified a float's error."""
        if not (trial.reorders and any(map(rounds, self.source.nodes))):
            return False
        one, other = (self.rerun(inputs, replace(c, steady=True)) for c in (trial.one, trial.other))
        return not one.failure and self.equivalence.same(one, other, trial.ordered)
