"""Find a slip in a combiner's code. That is named before any advice on sums and means."""

import json
from dataclasses import replace
from typing import Any

from mrlab.auditing import causes
from mrlab.auditing.causes import Cause
from mrlab.auditing.job_code import CodeLine
from mrlab.auditing.trial_runner import TrialRunner
from mrlab.auditing.trials import RECOMBINED, Trial
from mrlab.planning.phases import Phase
from mrlab.simulator.sort import Run

Shape = frozenset[tuple[Any, ...]]  # the way to each number or text in a value, and which it is


def mistake(runner: TrialRunner, trial: Trial) -> tuple[Cause, CodeLine | None] | None:
    """The slip's cause and its line, or None if the combiner runs as it is meant to."""
    probes = (trial.other, replace(RECOMBINED, step=trial.other.step))
    outcomes = [runner.run(replace(probe, watch_combiner=True)) for probe in probes]
    failures = [each.failure for each in outcomes if each.failure]
    crash = next((each for each in failures if each.phase is Phase.COMBINER), None)
    steps = [step for step in runner.steps if trial.other.step in (None, step.index)]
    for step in steps:
        if line := runner.source.wrong_return(step.index, crash.line if crash else None):
            return causes.COMBINER_RETURNS, line
    if line := next((each.read_again for each in outcomes if each.read_again), None):
        return causes.COMBINER_REREADS, line
    runs = [run for each in outcomes for run in each.combined]
    keys = [(_keys(given), _keys(written)) for given, written in runs]
    if any(set(written) - set(given) for given, written in keys):
        return causes.COMBINER_KEY, None
    retypes = any(_types(written) - _types(given) for given, written in runs)
    if retypes or any(_reshapes(*run) for each in outcomes for run in each.combined_alone):
        return causes.COMBINER_SHAPE, None
    if crash:
        return causes.COMBINER_FAILS, crash.line
    if any(Phase.COMBINER in step.commands for step in steps) and _loses_the_last(keys):
        return causes.COMBINER_LAST_KEY, None
    return None


def _keys(run: Run) -> list[bytes]:
    return list(dict.fromkeys(key for key, _ in run))


def _loses_the_last(keys: list[tuple[list[bytes], list[bytes]]]) -> bool:
    """Whether it never wrote the last key that it was given, and once wrote all the others."""
    never = not any(given[-1] in written for given, written in keys)
    return never and any(written and written == given[:-1] for given, written in keys)


def _reshapes(mapped: Run, combined_alone: Run) -> bool:
    """Whether a value that had no other to be combined with came back in another shape.

    Only that tells, since a right combiner may well join lists or dicts into longer ones.
    """
    before, after = _shapes(mapped), _shapes(combined_alone)
    if len(before) == 1:  # a fixed record, such as (sum, count)
        return bool(after - before)
    known = frozenset().union(*before)
    return any(shape - known for shape in after)


def _types(run: Run) -> set[bytes]:
    """The JSON types of the values, by their first byte. A tuple is a list, and 1.5 is like 1."""
    starts = {value[:1] for _, values in run for value in values}
    return {start if start in (b"[", b"{", b'"') else b"" for start in starts}


def _shapes(run: Run) -> set[Shape]:
    """The shapes of the values. An empty list or dict has none: it is what a filter leaves."""
    distinct = {value for _, values in run for value in values}
    return {_shape(_decode(value)) for value in distinct} - {frozenset()}


def _decode(value: bytes) -> Any:
    try:
        return json.loads(value)
    except ValueError:  # another protocol
        return None


def _shape(value: Any) -> Shape:
    if isinstance(value, list | dict):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return frozenset((place, *way) for place, part in parts for way in _shape(part))
    return frozenset([(str if isinstance(value, str) else float,)])
