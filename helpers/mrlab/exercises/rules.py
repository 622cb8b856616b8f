"""Demands on how a job works, which several labs make."""

import json
import random
from contextlib import suppress
from typing import Any

from mrlab.exercises.model import Rule
from mrlab.messages import tr
from mrlab.result import Result, finished


def has_two_steps(result: Result) -> str | None:
    return None if len(result.steps) == 2 else tr("But the task asks for a job with two steps.")


def relies_on_the_shuffle(rows: str) -> Rule:
    """A reducer that is right in whatever order its values come must be ordering them itself.

    The rows are those of one key.
    """

    def rule(result: Result) -> str | None:
        lines, file = rows.splitlines(), finished(result).steps[0].step.program.file
        orders = [random.Random(seed).sample(lines, len(lines)) for seed in range(5)]
        # An error, too, shows that the reducer needs its values in order.
        with suppress(Exception), file.loaded() as module:
            job_class, right = getattr(module, file.class_name), _records(result.pairs)
            if all(_records(_with_no_shuffle(job_class, order)) == right for order in orders):
                return tr(
                    "But your reducer puts the values in order itself. Let the shuffle do that."
                )
        return None

    return rule


def _with_no_shuffle(job_class: type, lines: list[str]) -> list[Any]:
    job = job_class([]).sandbox()
    return list(job.reduce_pairs(list(job.map_pairs((None, line) for line in lines))))


def _records(pairs: list[Any]) -> list[str]:
    """In JSON, a tuple that was yielded equals the list that was read back."""
    return sorted(map(json.dumps, pairs))
