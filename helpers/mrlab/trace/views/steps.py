"""One step of a result, replayed when it is first needed."""

from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple

from mrlab.messages import tr
from mrlab.result.finished import FinishedJob, FinishedStep
from mrlab.runner.rounds import FinishedRounds
from mrlab.trace.model import Recording, show, spellings
from mrlab.trace.replay import replay
from mrlab.trace.views.sketch import Sketch, sketch


class Followed(NamedTuple):
    labels: list[str]
    recording: Recording


class StepTrace:
    """One step of a result. It keeps the colours of `first`, the same step in the first round."""

    def __init__(self, job: FinishedJob, index: int, first: "StepTrace | None" = None) -> None:
        self.first = first
        self.run, self.cluster, self.number = job.steps[index], job.cluster, index + 1
        self.job, self._whole_run = self.run.step.program.file.class_name, job
        self.round = _round_of(job, self.run) if isinstance(job, FinishedRounds) else None

    @property
    def title(self) -> str:
        if isinstance(self._whole_run, FinishedRounds):
            return _title_in_rounds(self._whole_run, self.run, self.job)
        if (steps := len(self._whole_run.steps)) == 1:
            return self.job
        return tr("Step {step} of {steps}: {job}", step=self.number, steps=steps, job=self.job)

    @cached_property
    def recording(self) -> Recording:
        return replay(self.run)

    @property  # not cached, as its words are in the language of the moment
    def overview(self) -> Sketch:
        return sketch(self.recording, earlier=self.first.overview if self.first else None)

    def follow(self, key: Any) -> Followed | None:
        """The replay of one key, or None if neither the mapper nor the combiner yields it."""
        labels = spellings(key)
        found = replay(self.run, labels)
        met = labels & {show(row.key) for row in found.rows("map") + found.rows("combine")}
        return Followed(sorted(met), found) if met else None

    def sketch_of(self, key: Followed) -> Sketch:
        return sketch(key.recording, self.overview)


def all_steps(job: FinishedJob) -> list[StepTrace]:
    size = len(job.rounds[0].steps if isinstance(job, FinishedRounds) else job.steps)
    first = [StepTrace(job, index) for index in range(size)]
    return first + [StepTrace(job, i, first[i % size]) for i in range(size, len(job.steps))]


def _round_of(job: FinishedRounds, run: FinishedStep) -> int:
    return next(number for number, each in enumerate(job.rounds, 1) if run in each.steps)


def _title_in_rounds(job: FinishedRounds, run: FinishedStep, name: str) -> str:
    number, rounds = _round_of(job, run), len(job.rounds)
    steps = job.rounds[number - 1].steps
    if len(steps) == 1:
        return tr("Round {round} of {rounds}: {job}", round=number, rounds=rounds, job=name)
    return tr(
        "Round {round} of {rounds}, step {step} of {steps}: {job}",
        round=number,
        rounds=rounds,
        step=steps.index(run) + 1,
        steps=len(steps),
        job=name,
    )


def no_such_key(key: Any, steps: list[StepTrace]) -> str:
    rows = (row for step in steps for row in step.recording.rows("map"))
    labels = list(dict.fromkeys(show(row.key) for row in rows))
    text = key if isinstance(key, str) else show(key)
    near = [label for label in labels if text.casefold() in label.casefold()]
    others = (near or get_close_matches(text, labels) or labels)[:3]
    if not others:
        return tr("No mapper yielded the key {key}.", key=show(key))
    choices = tr(" or ").join(label[:60] for label in others)
    return tr("No mapper yielded the key {key}. Try {keys}.", key=show(key), keys=choices)
