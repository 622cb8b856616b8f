"""What came of one rerun: the job's output or its failure, and what else its tasks did."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mrlab.auditing.job_code import CodeLine
from mrlab.errors import JobError
from mrlab.messages import tr
from mrlab.planning.phases import Phase
from mrlab.planning.plan import Step
from mrlab.simulator.sort import Run

FRAME = re.compile(r'^ *File "([^"]+)", line (\d+).*\n +(.+)', re.MULTILINE)
EXCEPTION = re.compile(r"^(\w+Error|StopIteration)\b", re.MULTILINE)


class Printed(NamedTuple):
    """What a phase wrote to standard output."""

    text: str
    line: CodeLine | None  # the first that printed
    outside: bool  # of the job's methods, as in a `__main__` block


@dataclass(frozen=True)
class Failure:
    """Where and how a job failed, in terms that are the same on every machine."""

    kind: str  # the exception's name only: Python's own wording differs between versions
    phase: Phase | None = None  # None: outside any task
    step: int = 0
    line: CodeLine | None = None

    @classmethod
    def of(cls, error: JobError, phase: Phase, step: Step) -> "Failure":
        """The failure, read from the error's message: a script's traceback comes only as text."""
        own = {step.program.file.path.name, *(Path(name).name for name in step.program.side_files)}
        frames = [CodeLine(file, int(n), code) for file, n, code in FRAME.findall(str(error))]
        lines = [frame for frame in frames if frame.file in own]
        kinds = [type(error.__cause__ or error).__name__]
        if not step.is_function(phase):
            kinds += EXCEPTION.findall(str(error))
        return cls(kinds[-1], phase, step.index, lines[-1] if lines else None)

    def __str__(self) -> str:
        if self.phase is None:
            return tr("The job fails with {error}.", error=self.kind)
        return tr(
            "The {phase} of step {number} fails with {error}.",
            phase=self.phase,
            number=self.step + 1,
            error=self.kind,
        )


@dataclass
class Outcome:
    """All that one rerun did."""

    outputs: list[list[bytes]] = field(default_factory=list)  # each step's lines, in part order
    failure: Failure | None = None
    printed: dict[tuple[int, Phase], Printed] = field(default_factory=dict)  # by step and phase
    combined: list[tuple[Run, Run]] = field(default_factory=list)  # a combiner's input and output
    combined_alone: list[tuple[Run, Run]] = field(default_factory=list)  # of one value for each key
    read_again: CodeLine | None = None  # where a combiner asks for values that it has used up
    opened: dict[Path, CodeLine | None] = field(default_factory=dict)  # outside a task's folder
    tasks: Counter[tuple[int, Phase]] = field(default_factory=Counter)  # by step and phase
    shared_variables: list[str] = field(default_factory=list)  # names of variables
    shuffled: dict[int, list[Run]] = field(default_factory=dict)  # by step: each reducer's input

    @property
    def lines(self) -> list[bytes]:
        return [] if self.failure else self.outputs[-1]
