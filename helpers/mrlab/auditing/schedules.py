"""The simulator's stages, put together in other ways that Hadoop is free to choose."""

import random
from collections.abc import Callable, Collection, Hashable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal

from mrlab.auditing.handover import Handover
from mrlab.auditing.hashing import own_hash
from mrlab.auditing.quiet import silence
from mrlab.errors import JobError, NotModelledError
from mrlab.inputs import InputFile
from mrlab.plan import Step
from mrlab.result import StepResult, part_name
from mrlab.simulator.combine import combine
from mrlab.simulator.context import Context
from mrlab.simulator.mapper import map_only_task, map_task
from mrlab.simulator.output import write_part
from mrlab.simulator.partition import partition
from mrlab.simulator.reducer import reduce_task
from mrlab.simulator.settings import read_settings
from mrlab.simulator.sort import Run, merge, sort
from mrlab.simulator.splits import Split, split_input

Order = Literal["sorted", "reversed", "arrival", "shuffled", "reshuffled"]


@dataclass(frozen=True)
class Schedule:
    """The defaults leave the least to chance, so that one thing can be changed at a time."""

    splits: int | None = 1  # for each input file; None is the step's own setting
    reducers: int | None = None  # None is the step's own setting
    order: Order = "sorted"  # of each key's values
    combiner: Literal["never", "once", "repeatedly"] = "never"
    step: int | None = None  # the one step that all the above apply to; None is every step
    attempt: int = 0
    process: int = 0  # each has its own hash seed
    own_hash: bool = False  # and so has each task, as far as hash() shows
    shared: bool = False  # a task finds the variables that earlier phases left
    # Not Hadoop's to choose: these two only probe what a reducer does.
    probe: Literal["", "skip the reducer", "double the values"] = ""


@dataclass
class Outcome:
    outputs: list[list[bytes]] = field(default_factory=list)  # each step's lines, in part order
    failure: str = ""
    printed: dict[tuple[int, str], str] = field(default_factory=dict)  # by step and phase
    combiner_changed: set[str] = field(default_factory=set)  # "key", "type"
    handed_over: list[str] = field(default_factory=list)  # names of variables

    @property
    def lines(self) -> list[bytes]:
        return [] if self.failure else self.outputs[-1]


@dataclass
class Rerunner:
    """Runs a job under any schedule. A task that has already had the same input is not rerun."""

    steps: list[Step]
    free: Collection[int]  # the steps that leave their number of reducers open
    seed: int
    done: dict[Hashable, tuple[Any, str]] = field(default_factory=dict)

    def run(self, inputs: list[InputFile], schedule: Schedule) -> Outcome:
        if not schedule.shared:
            return self._run(self.steps, inputs, schedule, self.done)
        handover = Handover()
        steps = [handover.watch(step) for step in self.steps]
        outcome = self._run(steps, inputs, schedule, {})
        if handover.start_sharing():
            outcome = self._run(steps, inputs, schedule, {})
            outcome.handed_over = sorted(handover.given)
        return outcome

    def _run(
        self, steps: list[Step], inputs: list[InputFile], schedule: Schedule, done: dict[Any, Any]
    ) -> Outcome:
        outcome, users_state = Outcome(), random.getstate()
        try:
            for step in steps:
                chosen = schedule.step in (None, step.index)
                own = schedule if chosen else Schedule(attempt=schedule.attempt)
                if own.reducers and step.index in self.free:
                    conf = step.conf | {"mapreduce.job.reduces": str(own.reducers)}
                    step = replace(step, conf=conf)
                parts = _StepRun(step, inputs, own, self.seed, done, outcome).parts()
                outcome.outputs.append(b"".join(parts).splitlines())
                named = {part_name(number): part for number, part in enumerate(parts)}
                inputs = StepResult(named, {}, step, inputs)._as_inputs()
        except (JobError, NotModelledError) as error:
            outcome.failure = outcome.failure or f"The job fails with {type(error).__name__}."
        finally:
            random.setstate(users_state)
        return outcome


class _StepRun:
    def __init__(
        self,
        step: Step,
        inputs: list[InputFile],
        schedule: Schedule,
        seed: int,
        done: dict[Hashable, tuple[Any, str]],
        outcome: Outcome,
    ) -> None:
        self.schedule, self.seed, self.done, self.outcome = schedule, seed, done, outcome
        self.settings = settings = read_settings(step)
        maps = schedule.splits * len(inputs) if schedule.splits else settings.maps
        splits = split_input(inputs, 1 if schedule.splits == 1 else maps, settings.min_split_size)
        if schedule.splits:  # tasks with no line come from cutting a tiny input, not a real one
            splits = [split for split in splits if split.line_count()] or splits[:1]
        splits = [replace(split, number=number) for number, split in enumerate(splits)]
        self.context = Context(step, settings, splits)

    def parts(self) -> list[bytes]:
        splits = self.context.splits
        if self.settings.reduces == 0:
            return [self._task("mapper", map_only_task, split) for split in splits]
        spills = [self._map_side(split) for split in splits]
        parts = []
        for reducer in range(self.settings.reduces):
            run = self._merge([spill[reducer] for spill in spills])
            if self.schedule.combiner == "repeatedly":  # a reducer short of memory combines too
                run = self._merge([self._combine(splits[0], run)])
            parts.append(self._reduce(reducer, run))
        return parts

    def _reduce(self, number: int, run: Run) -> Any:
        if self.schedule.probe == "skip the reducer":
            return write_part(((key, v) for key, values in run for v in values), self.settings)
        if self.schedule.probe == "double the values":
            run = [(key, values * 2) for key, values in run]
        return self._task("reducer", reduce_task, number, run)

    def _map_side(self, split: Split) -> list[Run]:
        groups, settings = self._task("mapper", map_task, split), self.settings
        shares = partition(groups, settings.partitioner, settings.reduces)
        return [self._spill(split, sort(share, settings.comparator)) for share in shares]

    def _spill(self, split: Split, run: Run) -> Run:
        if self.schedule.combiner == "never" or not self.context.step.has("combiner"):
            return run
        run = self._merge([run])
        if self.schedule.combiner == "repeatedly":
            # Two spills of unequal size: the mean of two equal halves' means would be right.
            early = [(key, values[:-1]) for key, values in run if values[1:]]
            late = [(key, values[-1:]) for key, values in run]
            run = self._merge([self._combine(split, early), self._combine(split, late)])
        return self._combine(split, run)

    def _combine(self, split: Split, run: Run) -> Run:
        combined: Run = self._task("combiner", combine, split, run)
        if {key for key, _ in combined} - {key for key, _ in run}:
            self.outcome.combiner_changed.add("key")
        if _types(combined) - _types(run):
            self.outcome.combiner_changed.add("type")
        return combined

    def _merge(self, runs: list[Run]) -> Run:
        """Reorder only what the sort leaves open. With SORT_VALUES, a key holds its value."""
        order, comparator = self.schedule.order, self.settings.comparator
        dice, arranged = random.Random(f"{self.seed} {order}"), []
        for _, tied in groupby(merge(runs, comparator), lambda group: comparator(group[0])):
            records = [(key, value) for key, values in tied for value in values]
            if order != "arrival":
                records.sort(reverse=order == "reversed")
            if order.endswith("shuffled"):
                records.sort(key=lambda _: dice.random())
            for key, same in groupby(records, itemgetter(0)):
                arranged.append((key, [value for _, value in same]))
        return arranged

    def _task(self, phase: str, stage: Callable[..., Any], task: Split | int, *run: Run) -> Any:
        context, attempt = self.context, self.schedule.attempt
        index, number = context.step.index, task if isinstance(task, int) else task.number
        name = f"{self.seed} {index} {phase} {number} {attempt}"
        hashing = self.schedule.own_hash
        key = (name, task, repr(run), hashing, self.settings.reduces)  # a job may read the last
        if key not in self.done:
            # Each attempt draws its own numbers, as on Hadoop, but the same ones in every audit.
            random.seed(name)
            try:
                with silence() as printed, own_hash(name) if hashing else nullcontext():
                    self.done[key] = stage(context, task, *run), printed.getvalue()
            except JobError as error:
                # Python's own wording differs between versions, so only the kind is kept.
                kind = type(error.__cause__ or error).__name__
                self.outcome.failure = f"The {phase} of step {index + 1} fails with {kind}."
                raise
        result, text = self.done[key]
        if text:
            self.outcome.printed[index, phase] = self.outcome.printed.get((index, phase), "") + text
        return result


def _types(run: Run) -> set[bytes]:
    """JSON shows a type in its first byte. A tuple is a list there, and 1 and 1.5 are numbers."""
    starts = {value[:1] for _, values in run for value in values}
    return {start if start in (b"[", b"{", b'"') else b"" for start in starts}
