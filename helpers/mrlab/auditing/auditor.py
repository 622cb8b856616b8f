"""Put one job through the trials, and name the cause of each changed answer."""

from typing import Any

from mrlab.auditing import causes, trials
from mrlab.auditing.causes import Cause
from mrlab.auditing.diagnosis import combiners
from mrlab.auditing.diagnosis.local_files import named_by_commands, opened_by_full_path
from mrlab.auditing.diagnosis.reducers import Reducer
from mrlab.auditing.diagnosis.sorting import Sorting, sorts_by_comparator
from mrlab.auditing.job_code import CodeLine
from mrlab.auditing.report import Finding, answer, example, wrap
from mrlab.auditing.reruns import PROCESSES
from mrlab.auditing.reruns.schedule import Choices
from mrlab.auditing.sampling import SURVEY, Repeats
from mrlab.auditing.shrinking import shrink
from mrlab.auditing.trial_runner import TrialRunner
from mrlab.auditing.trials import Trial
from mrlab.messages import tr
from mrlab.planning.phases import Phase
from mrlab.planning.plan import Step


class Auditor:
    """The audit of one job. `audit()` fills in `findings`, `notes`, and what was `tried`."""

    def __init__(self, runner: TrialRunner, fresh: bool) -> None:
        self.runner, self.steps, self.source = runner, runner.steps, runner.source
        self.fresh = fresh  # the reruns take place in processes with hash seeds of their own
        self.sorting = Sorting(runner)
        self.findings: list[Finding] = []
        self.tried: list[str] = []
        self.notes: list[str] = []
        self.repeatable = True  # the job's answers are the same in every audit

    def audit(self) -> None:
        # An answer that changes all by itself, or loses a key, would fail the other trials too.
        if not (self._retries() or self._hash_seeds() or self._last_keys()):
            self._schedules()
        self._full_paths()
        self._prints()

    def only_fails(self) -> bool:
        """Whether the job crashes with no finding to say why."""
        harmless = {causes.PRINT.name, causes.FULL_PATH.name}
        return bool(self.runner.usual.failure) and {f.cause for f in self.findings} <= harmless

    def _schedules(self) -> None:
        shuffles = [step for step in self.steps if step.reducers]
        by_order = self._value_order(trials.PLAIN) if shuffles else False
        if any(step.has(Phase.COMBINER) for step in shuffles):
            self._combiner(by_order)
        # Splits decide which values travel together, and so in what order.
        by_splits = by_order or self._splits()
        if self.source.free:
            self._reducers(by_splits)
        for step in shuffles:
            if step.reducers > 1 and step.has(Phase.REDUCER):
                self._partitions(step, by_splits)
        self._no_input()
        if shuffles or self.steps[1:]:
            self._shared_state()
        if not self.findings and self.runner.run(trials.PLAIN).failure:
            self._value_order(trials.COMBINED)
        if not by_order:
            self._text_order(shuffles)
        if not self.findings:
            self._too_few_values(shuffles)

    def _retries(self) -> bool:
        self.tried.append(tr("every task retried"))
        chance = self.source.uses_chance()
        trial = self.runner.first(trials.retries(chance))
        if trial:
            self.repeatable = chance and not self.source.is_erratic()
            cause = causes.RANDOMNESS if chance else causes.OUTSIDE
            self._report(cause, trial, repeatable=self.repeatable)
        return bool(trial)

    def _hash_seeds(self) -> bool:
        if not self.fresh:
            return False
        self.tried.append(tr("{processes} fresh Python processes", processes=PROCESSES))
        if trial := self.runner.first(trials.HASH_SEEDS):
            self._report(causes.HASH, trial)
        return bool(trial)

    def _last_keys(self) -> bool:
        for step in self._steps_that_reduce():
            if shown := Reducer(self.runner, step).loses_its_last_key():
                self._add(causes.LAST_KEY, step.index, shown)
        return bool(self.findings)

    def _steps_that_reduce(self) -> list[Step]:
        """The steps that have a reducer, and finish on this input."""
        finished = self.steps[: len(self.runner.run(trials.SHUFFLE).outputs)]
        return [step for step in finished if step.reducers and step.has(Phase.REDUCER)]

    def _value_order(self, base: Choices) -> bool:
        if any(map(self.sorting.can_reorder, self.steps)):
            self.tried.append(tr("the values in other orders"))
        orders, sorts = trials.value_orders(base), sorts_by_comparator(self.steps[-1])
        if trial := self.runner.locate(orders):
            self._report(causes.VALUE_ORDER, trial)
        elif sorts and (trial := self.runner.first_in_order(orders)):
            self._report(causes.TIED_KEYS, trial)
        return bool(trial)

    def _combiner(self, by_order: bool) -> None:
        if any(self._repeats(step).twice for step in self.steps if step.has(Phase.COMBINER)):
            self.tried.append(tr("the combiner run never, once and several times"))
        if trial := self.runner.locate(trials.COMBINERS):
            if mistake := combiners.mistake(self.runner, trial):
                self._report(mistake[0], trial, line=mistake[1])
            elif not by_order:
                self._report(causes.SORT_UNDONE if self._undoes_sort() else causes.COMBINER, trial)

    def _repeats(self, step: Step) -> Repeats:
        return Repeats.of(step, self.runner.run(SURVEY))

    def _too_few_values(self, shuffles: list[Step]) -> None:
        repeats = [self._repeats(step) for step in shuffles]
        if any(each.keys for each in repeats) and not any(each.twice for each in repeats):
            self.notes.append(tr(causes.NO_REPEATS, job=self._name(None)))
            return
        for step, each in zip(shuffles, repeats, strict=True):
            if step.has(Phase.COMBINER) and each.keys and not each.thrice:
                self.notes.append(tr(causes.FEW_REPEATS, job=self._name(step.index)))

    def _undoes_sort(self) -> bool:
        """Whether the job sets SORT_VALUES, and its answer depends on that order."""
        orders = trials.value_orders(trials.UNSORTED)
        return self.steps[0].program.sort_values and bool(self.runner.first(orders))

    def _splits(self) -> bool:
        trial = self.runner.locate(trials.SPLITS)
        if trial or self.runner.adds_tasks(trials.SPLITS, Phase.MAPPER):
            self.tried.append(tr("other splits"))
        if trial and not self._is_seeded(trial, Phase.MAPPER):
            step = trial.other.step or 0
            summed = any(later.has(Phase.REDUCER) for later in self.steps[step:])
            prunes = summed and self.source.prunes(step)
            self._report(causes.PRUNING if prunes else causes.STATE, trial)
        return bool(trial)

    def _reducers(self, by_splits: bool) -> None:
        if self.runner.adds_tasks(trials.REDUCERS, Phase.REDUCER):
            self.tried.append(tr("2 and 5 reducers"))
        if trial := self.runner.locate(trials.REDUCERS):
            self._blame_reducers(causes.PER_REDUCER, trial, by_splits)
        elif self.steps[-1].index in self.source.free:
            self._total_sort(trials.REDUCERS)

    def _partitions(self, step: Step, by_splits: bool) -> None:
        if self.sorting.gives_each_group_a_reducer(step):
            return
        if self.runner.adds_tasks(trials.partitions(step), Phase.REDUCER):
            self.tried.append(tr("the keys divided among the reducers in other ways"))
        if trial := self.runner.first(trials.partitions(step)):
            self._blame_reducers(causes.PARTITION, trial, by_splits)
        elif step is self.steps[-1]:
            self._total_sort(trials.partitions(step))

    def _blame_reducers(self, cause: Cause, trial: Trial, by_splits: bool) -> None:
        if self._is_seeded(trial, Phase.REDUCER):
            return
        step = self.steps[trial.other.step or 0]
        if separator := Reducer(self.runner, step).meant_separator(trial):
            self._report(causes.NO_TAB, trial, names=repr(separator))
        elif not self.runner.writes_the_same(trial):
            self._report(cause, trial)
        elif not by_splits:  # more part files are more splits for the next step
            self._report(causes.RECORD_ORDER, trial)

    def _no_input(self) -> None:
        if any(each.cause == causes.PER_REDUCER.name for each in self.findings):
            return  # the advice is one reducer, which gets every record
        for step in self._steps_that_reduce():
            if step.reducers > 1 or step.index in self.source.free:
                self.tried.append(tr("a reducer with no input"))
                if failure := Reducer(self.runner, step).fails_with_no_input():
                    shown = example([], {tr("With no input"): [str(failure)]})
                    self._add(causes.NO_INPUT, step.index, shown, line=failure.line)

    def _total_sort(self, candidates: list[Trial]) -> None:
        if self.sorting.means_to_sort() and (trial := self.runner.first_in_order(candidates)):
            self._report(causes.TOTAL_SORT, trial)

    def _text_order(self, steps: list[Step]) -> None:
        for step in steps:
            if pair := self.sorting.sorted_as_text(step):
                job = self._name(step.index)
                self.notes.append(tr(causes.AS_TEXT, job=job, first=pair[0], second=pair[1]))

    def _shared_state(self) -> None:
        trial = self.runner.first(trials.SHARED)
        if trial and (shared := self.runner.run(trial.one)).shared_variables and not shared.failure:
            names = self.source.read_later(shared.shared_variables)
            self._report(causes.NOT_SHARED, trial, names=tr(" or ").join(names))

    def _full_paths(self) -> None:
        if opened := opened_by_full_path(self.runner):
            path, line = next(iter(opened.items()))
            shown = example([], {tr("Opened by a task"): list(map(str, opened))})
            self._add(causes.FULL_PATH, None, shown, names=path.name, line=line)
        for path in named_by_commands(self.runner):
            self.notes.append(tr(causes.NAMED_PATH, job=self._name(None), path=path))

    def _prints(self) -> None:
        if any(step.is_function(phase) for step in self.steps for phase in Phase):
            self.tried.append(tr("listening for print()"))
        printed = self.runner.usual.printed
        if not printed:
            return
        step, phase = place = next(iter(printed))
        rerun = self.runner.rerun
        inputs = shrink(self.runner.inputs, lambda few: place in rerun(few, trials.USUAL).printed)
        outcome = rerun(inputs, trials.USUAL)
        text, line, outside = outcome.printed.get(place, printed[place])
        answers = {
            tr("The answer here"): answer(outcome, outcome, self.runner.equivalence, ordered=False),
            tr("What Hadoop would read as records too"): text.splitlines(),
        }
        repeatable = self.repeatable and not self.source.is_erratic()
        cause, shown = causes.PRINT_OUTSIDE if outside else causes.PRINT, example(inputs, answers)
        self._add(cause, None if outside else step, shown, repeatable, phase, line)

    def _is_seeded(self, trial: Trial, phase: Phase) -> bool:
        """Whether the change comes from random numbers seeded once in each task. It notes that."""
        draws = self.source.draws(trial.other.step or 0, phase)
        if seeded := draws and self.source.seeds_each_task():
            self.notes.append(tr(causes.SEEDED))
        return seeded

    def _report(self, cause: Cause, trial: Trial, **details: Any) -> None:
        self._add(cause, trial.other.step, self.runner.small_example(trial), **details)

    def _add(
        self,
        cause: Cause,
        step: int | None,
        shown: str,
        repeatable: bool = True,
        names: str = "",
        line: CodeLine | None = None,
    ) -> None:
        what = tr(cause.what, job=self._name(step), names=names)
        fix = (self.steps[0].program.is_scripts and cause.in_scripts) or cause.fix
        advice = tr("To fix it: {advice}", advice=tr(fix))
        where = [f"    {line}"] if line else []
        explanation = "\n".join([wrap(f"[{cause.name}] {what}"), *where, wrap(advice)])
        self.findings.append(Finding(cause.name, explanation, shown, repeatable))

    def _name(self, step: int | None) -> str:
        if step is None or len(self.steps) == 1:
            return self.steps[0].program.file.class_name
        return str(self.steps[step])
