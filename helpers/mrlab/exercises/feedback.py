"""What an answer did wrong on one case, as lines for the student to read."""

from contextlib import suppress
from typing import Any

from mrlab.exercises.attempts import Attempt, Ending
from mrlab.exercises.model import BaseCase, Case, Exercise
from mrlab.exercises.values import (
    pair_differences,
    plain,
    plain_pairs,
    read_like,
    show,
    show_argument,
    show_key,
    value_differences,
)
from mrlab.messages import tr

MOST_LINES = 12


def fault(exercise: Exercise, case: BaseCase, tried: Attempt) -> list[str]:
    """The lines that say what is wrong with an attempt. There are none if it is right."""
    if wrong := wrong_output(exercise, case, tried):
        return wrong
    if tried.complaint:
        return [tr("The output is right. {complaint}", complaint=tried.complaint)]
    return []


def wrong_output(exercise: Exercise, case: BaseCase, tried: Attempt) -> list[str]:
    """As `fault`, but for the output alone, without a rule's complaint."""
    if tried.ending is Ending.UNFINISHED:
        return [tried.error]
    if tried.error:
        return block(tr("It stopped with an error"), tried.error.splitlines(), most=40)
    read = plain_pairs if isinstance(case, Case) else plain
    expected = read(case.expect)
    got = read_like(expected, tried.output) if tried.is_text else tried.output
    if exercise.view:
        expected = read(exercise.view(expected))
        with suppress(Exception):  # output of the wrong shape is compared as it is
            got = read(exercise.view(got))
    if isinstance(case, Case):
        difference = next(pair_differences(expected, got, exercise.ordered), "")
        both = _records(tr("Expected"), expected, exercise) + _records(tr("Yours"), got, exercise)
    else:
        difference = next(value_differences(expected, got), "")
        both = block(tr("Expected"), [show(expected)]) + block(tr("Yours"), [show(got)])
    tip = [tr("Tip: {tip}", tip=case.tip)] if case.tip else []
    return [*both, difference, *tip] if difference else []


def describe_input(case: BaseCase) -> list[str]:
    if not isinstance(case, Case):
        return block(tr("Arguments"), list(map(show_argument, case.input)))
    texts = {tr("Input"): case.input} if isinstance(case.input, str) else case.input
    lines = [line for name, text in texts.items() for line in block(name, text.splitlines())]
    for name, data in case.files.items():
        text = data if isinstance(data, str) else show(data)
        lines += block(tr("Side file {name}", name=name), text.splitlines())
    if case.args:
        lines += block(tr("Options"), [" ".join(map(str, case.args))])
    if case.jobconf:
        lines += block(tr("Settings"), [f"{name}={value}" for name, value in case.jobconf.items()])
    return lines


def describe_printed(case: BaseCase, tried: Attempt) -> list[str]:
    if not tried.printed:
        return []
    return block(tr("Printed on {about}", about=case.about), tried.printed.splitlines(), most=40)


def _records(title: str, pairs: list[Any], exercise: Exercise) -> list[str]:
    lines = [f"{show_key(key)} → {show(value)}" for key, value in pairs]
    return block(title, lines if exercise.ordered else sorted(lines))


def block(title: str, lines: list[str], most: int = MOST_LINES) -> list[str]:
    """A title, and the first few lines indented below it."""
    more = [tr("... and {lines:,} more", lines=len(lines) - most)] if len(lines) > most else []
    shown = lines[:most] + more or [tr("(nothing)")]
    return [tr("{title}:", title=title), *(f"    {line[:300]}" for line in shown)]
