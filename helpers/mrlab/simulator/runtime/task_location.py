"""The first line of a message about a task: where it was when it failed or was stopped."""

from enum import Enum, auto
from itertools import islice

from mrlab.messages import deferred, tr
from mrlab.planning.phases import Phase
from mrlab.simulator.observer import Hook
from mrlab.simulator.runtime.context import Context
from mrlab.task.failure import excerpt


class Place(Enum):
    SET_UP = auto()  # the job's file is being run
    INPUT = auto()  # a key is being decoded
    LINE = auto()
    KEY = auto()
    KEY_OF_FILE = auto()
    HOOK = auto()
    HOOK_OF_FILE = auto()
    FILTERED = auto()  # a line that has no number, since a pre-filter printed it
    COMMAND = auto()
    COMMAND_OF_FILE = auto()


FAILED = {
    Place.SET_UP: deferred("The {phase} of {step} failed in its set-up"),
    Place.INPUT: deferred("The {phase} of {step} failed in its input"),
    Place.LINE: deferred("The {phase} of {step} failed on {file}, line {number}: {line}"),
    Place.KEY: deferred("The {phase} of {step} failed on the key {key}"),
    Place.KEY_OF_FILE: deferred("The {phase} of {step} failed on the key {key}, reading {file}"),
    Place.HOOK: deferred("The {phase} of {step} failed in its {hook}"),
    Place.HOOK_OF_FILE: deferred("The {phase} of {step} failed in its {hook}, reading {file}"),
    Place.FILTERED: deferred("The {phase} of {step} failed on a line from its pre-filter"),
    Place.COMMAND: deferred("The {phase} of {step} failed in the command `{command}`"),
    Place.COMMAND_OF_FILE: deferred(
        "The {phase} of {step} failed in the command `{command}`, reading {file}"
    ),
}
STOPPED = {
    Place.SET_UP: deferred("The {phase} of {step} was stopped in its set-up"),
    Place.INPUT: deferred("The {phase} of {step} was stopped in its input"),
    Place.LINE: deferred("The {phase} of {step} was stopped on {file}, line {number}: {line}"),
    Place.KEY: deferred("The {phase} of {step} was stopped on the key {key}"),
    Place.KEY_OF_FILE: deferred(
        "The {phase} of {step} was stopped on the key {key}, reading {file}"
    ),
    Place.HOOK: deferred("The {phase} of {step} was stopped in its {hook}"),
    Place.HOOK_OF_FILE: deferred("The {phase} of {step} was stopped in its {hook}, reading {file}"),
    Place.FILTERED: deferred("The {phase} of {step} was stopped on a line from its pre-filter"),
}


def headline(
    sentences: dict[Place, str], context: Context, phase: Phase, task: int, source: object
) -> str:
    """The sentence for `source`: the place, hook, line number or key that the task was at."""
    place, fields = _locate(context, phase, task, source)
    command = context.step.commands.get(phase)
    return tr(sentences[place], phase=phase, step=context.step, command=command, **fields)


def _locate(
    context: Context, phase: Phase, task: int, source: object
) -> tuple[Place, dict[str, object]]:
    if source is Place.COMMAND and phase is not Phase.REDUCER:
        return Place.COMMAND_OF_FILE, {"file": context.splits[task].file.name}
    if isinstance(source, Place):
        return source, {}
    if phase is Phase.REDUCER:
        if isinstance(source, Hook):
            return Place.HOOK, {"hook": source.name}
        return Place.KEY, {"key": excerpt(source)}
    split = context.splits[task]
    file = split.file.name
    if isinstance(source, Hook):
        has_read = not source.name.endswith("_init")  # an init hook can't fail because of the input
        return Place.HOOK_OF_FILE if has_read else Place.HOOK, {"file": file, "hook": source.name}
    if phase is Phase.MAPPER and isinstance(source, int):
        line = next(islice(split.lines(), source - 1, None)).decode(errors="replace")
        number = split.lines_before() + source
        return Place.LINE, {"file": file, "number": number, "line": excerpt(line)}
    return Place.KEY_OF_FILE, {"file": file, "key": excerpt(source)}
