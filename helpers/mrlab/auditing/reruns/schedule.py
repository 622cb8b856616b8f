"""Other schedules that Hadoop is free to choose, for the simulator's pipeline to follow."""

import random
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from itertools import groupby
from operator import itemgetter
from typing import Any

from mrlab.auditing.hash_seeds import own_hash
from mrlab.auditing.numerals import by_number
from mrlab.auditing.reruns.outcome import Failure, Outcome
from mrlab.auditing.reruns.watching import Watch
from mrlab.errors import JobError
from mrlab.host.patching import silence
from mrlab.inputs import InputFile
from mrlab.planning.phases import Phase
from mrlab.planning.plan import Step
from mrlab.simulator.schedule import Combiner, Schedule
from mrlab.simulator.settings import read_settings
from mrlab.simulator.sort import Comparator, Run, merge
from mrlab.simulator.splits import Split, split_input

Done = dict[Hashable, tuple[Any, Watch]]  # by task and input: its output, and what else it did


class Order(StrEnum):
    """The order in which a key's values arrive."""

    SORTED = auto()
    REVERSED = auto()
    ARRIVAL = auto()
    SHUFFLED = auto()
    RESHUFFLED = auto()


class Combining(Enum):
    """How often the combiner runs."""

    NEVER = auto()
    ONCE = auto()
    REPEATEDLY = auto()


class Probe(Enum):
    """A change to a reducer's input that Hadoop never makes, to see what the reducer does."""

    KEEP_SHUFFLE = auto()
    DOUBLE_VALUES = auto()
    NUMBERS_IN_ORDER = auto()
    VALUES_UNSORTED = auto()


@dataclass(frozen=True)
class Choices:
    """One schedule. The defaults leave the least to chance, so a trial can change one thing."""

    splits: int | None = 1  # for each input file; None is the step's own setting
    reducers: int | None = None  # None is the step's own setting
    overrule: bool = False  # `reducers` holds even for a step that sets its own number
    order: Order = Order.SORTED
    combiner: Combining = Combining.NEVER
    step: int | None = None  # the one step that all the above apply to; None is every step
    attempt: int = 0
    process: int = 0  # each has its own hash seed
    own_hash: bool = False  # and so has each task, as far as hash() shows
    shared: bool = False  # a task finds the variables that earlier phases left
    steady: bool = False  # the job drops a float's error before it rounds
    probe: Probe | None = None
    keys: tuple[bytes, ...] | None = None  # the reducer gets only these, and the job ends there
    separator: str | None = None  # where a mapper's line is cut, in place of the tab
    watch_combiner: bool = False  # keep its runs, and notice if it reads its values again


@dataclass
class ChosenSchedule(Schedule):
    """One step under these choices. What its tasks do besides their output goes to `outcome`."""

    step: Step
    choices: Choices
    seed: int
    done: Done
    outcome: Outcome
    in_background = True

    def split(self, step: Step, inputs: list[InputFile]) -> list[Split]:
        if not self.choices.splits:
            return super().split(step, inputs)
        maps = 1 if self.choices.splits == 1 else self.choices.splits * len(inputs)
        splits = split_input(inputs, maps, read_settings(step).min_split_size)
        # Tasks with no line come from cutting a tiny input, not a real one.
        splits = [split for split in splits if split.line_count()] or splits[:1]
        return [replace(split, number=number) for number, split in enumerate(splits)]

    def spill(self, share: Run, comparator: Comparator, combiner: Combiner) -> Run:
        if self.choices.combiner is Combining.NEVER:
            return share
        run = self._arrange([share], comparator)
        if self.choices.combiner is Combining.REPEATEDLY:
            # Two spills of unequal size: the mean of two equal halves' means would be right.
            early = [(key, values[:-1]) for key, values in run if values[1:]]
            late = [(key, values[-1:]) for key, values in run]
            spills = [combiner(early), combiner(late)]
            if self.choices.watch_combiner:
                self.outcome.combined_alone.append((self._as_combined(run), spills[1]))
            run = self._arrange(spills, comparator)
        return combiner(run)

    def merge(self, shares: list[Run], comparator: Comparator, combiner: Combiner) -> Run:
        run = self._arrange(shares, comparator)
        if self.choices.keys is not None:
            values = dict(run)
            return [(key, values[key]) for key in self.choices.keys if key in values]
        if self.choices.probe:
            return self._probe(run, comparator)
        if self.choices.combiner is Combining.REPEATEDLY:  # as a reducer short of memory does
            return self._arrange([combiner(run)], comparator)
        return run

    def attempt(self, phase: Phase, task: Split | int, work: Callable[..., Any], *run: Run) -> Any:
        if phase is Phase.REDUCER and not run[0] and self.step.reducers > 1:
            return b""  # Hadoop drops its output, and whether it fails is a trial of its own
        output, watch = self._once(phase, task, work, run)
        self.outcome.tasks[self.step.index, phase] += 1
        self.outcome.opened |= watch.read
        self.outcome.read_again = self.outcome.read_again or watch.read_again
        if printed := watch.printed:
            place = self.step.index, phase
            first = self.outcome.printed.get(place, printed._replace(text=""))
            self.outcome.printed[place] = first._replace(text=first.text + printed.text)
        if phase is Phase.COMBINER and self.choices.watch_combiner:
            self.outcome.combined.append((self._as_combined(run[0]), output))
        return output

    def _as_combined(self, run: Run) -> Run:
        """The records as a combiner that changes nothing would leave them.

        Hadoop cuts its lines again, so that under SORT_VALUES the value leaves the key.
        """
        settings = read_settings(self.step)
        if settings.map_output == settings.reduce_output:
            return run
        separator, cut = settings.reduce_input_separator, settings.reduce_output.cut
        lines = (separator.join((key, v)) if v else key for key, values in run for v in values)
        return [(key, [value]) for key, value in map(cut, lines)]

    def _probe(self, run: Run, comparator: Comparator) -> Run:
        if self.choices.probe is Probe.DOUBLE_VALUES:
            return [(key, values * 2) for key, values in run]
        if self.choices.probe is Probe.VALUES_UNSORTED:
            return self._arrange([self._as_combined(run)], comparator)
        if self.choices.probe is Probe.NUMBERS_IN_ORDER:
            rank = by_number(comparator)
            return sorted(run, key=lambda group: rank(group[0]))
        self.outcome.shuffled.setdefault(self.step.index, []).append(run)
        return run

    def _once(
        self, phase: Phase, task: Split | int, work: Callable[..., Any], run: tuple[Run, ...]
    ) -> tuple[Any, Watch]:
        """The task's output, and what else it did. A task that has had this input is not rerun."""
        choices, number = self.choices, task if isinstance(task, int) else task.number
        name = f"{self.seed} {self.step.index} {phase} {number} {choices.attempt}"
        hashing, values = choices.own_hash, choices.watch_combiner and phase is Phase.COMBINER
        # A job may read the number of reducers.
        settings = (hashing, values, choices.steady, choices.separator, self.step.reducers)
        key = (name, task, repr(run), settings)
        if key not in self.done:
            # Each attempt draws its own numbers, as on Hadoop, but the same ones in every audit.
            random.seed(name)
            watch = Watch(self.step.program)
            try:
                with silence(), watch.task(values), own_hash(name) if hashing else nullcontext():
                    self.done[key] = work(*run), watch
            except JobError as error:
                self.outcome.failure = Failure.of(error, phase, self.step)
                self.outcome.read_again = self.outcome.read_again or watch.read_again
                raise
        return self.done[key]

    def _arrange(self, runs: list[Run], comparator: Comparator) -> Run:
        """The merged runs, with the chosen order wherever the sort leaves the order open."""
        order = self.choices.order
        dice, arranged = random.Random(f"{self.seed} {order}"), []
        for _, tied in groupby(merge(runs, comparator), lambda group: comparator(group[0])):
            records = [(key, value) for key, values in tied for value in values]
            if order is not Order.ARRIVAL:
                records.sort(reverse=order is Order.REVERSED)
            if order in (Order.SHUFFLED, Order.RESHUFFLED):
                records.sort(key=lambda _: dice.random())
            for key, same in groupby(records, itemgetter(0)):
                arranged.append((key, [value for _, value in same]))
        return arranged
