"""One step of a result, replayed when it is first needed."""

from difflib import get_close_matches
from functools import cached_property
from typing import Any

from mrlab.messages import tr
from mrlab.result.finished import FinishedJob
from mrlab.runner.rounds import FinishedRounds
from mrlab.trace.model import Recording, show
from mrlab.trace.replay import replay
from mrlab.trace.views.sketch import Sketch, sketch


class StepTrace:
    """One step of a result. It keeps the colours of `first`, the same step in the first round."""

    def __init__(self, job: FinishedJob, index: int, first: "StepTrace | None" = None) -> None:
        self.first = first
        self.run, self.cluster, self.number = job.steps[index], job.cluster, index + 1
        self.job = self.run.step.program.file.class_name
        rounds = job.rounds if isinstance(job, FinishedRounds) else []
        self.round = next((n for n, each in enumerate(rounds, 1) if self.run in each.steps), 0)
        self._rounds = len(rounds)
        self._siblings = (rounds[self.round - 1] if rounds else job).steps

    @property
    def title(self) -> str:
        job, rounds, steps = self.job, self._rounds, self._siblings
        if len(steps) == 1 and not rounds:
            return job
        if len(steps) == 1:
            return tr("Round {round} of {rounds}: {job}", round=self.round, rounds=rounds, job=job)
        if not rounds:
            return tr("Step {step} of {steps}: {job}", step=self.number, steps=len(steps), job=job)
        return tr(
            "Round {round} of {rounds}, step {step} of {steps}: {job}",
            round=self.round,
            rounds=rounds,
            step=steps.index(self.run) + 1,
            steps=len(steps),
            job=job,
        )

    @cached_property
    def recording(self) -> Recording:
        return replay(self.run)

    @property  # not cached, as its words are in the language of the moment
    def overview(self) -> Sketch:
        return sketch(self.recording, earlier=self.first.overview if self.first else None)

    def follow(self, key: Any) -> Recording | None:
        """The replay of one key, or None if neither the mapper nor the combiner yields it."""
        # Typed into a box, every key is a string, so a string may stand for any key.
        found = replay(self.run, {show(key), key} if isinstance(key, str) else {show(key)})
        return found if found.labels else None


def all_steps(job: FinishedJob) -> list[StepTrace]:
    size = len(job.rounds[0].steps if isinstance(job, FinishedRounds) else job.steps)
    first = [StepTrace(job, index) for index in range(size)]
    return first + [StepTrace(job, i, first[i % size]) for i in range(size, len(job.steps))]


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
