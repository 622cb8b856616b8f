"""What a run returns."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mrlab.errors import InputError, JobError
from mrlab.failure import excerpt
from mrlab.folders import new_folder, write_files
from mrlab.inputs import InputFile
from mrlab.isolation import fewer_collections
from mrlab.plan import Step

if TYPE_CHECKING:
    import pandas as pd

    from mrlab.views.trace import Trace

Pairs = list[tuple[Any, Any]]

FRAMEWORK = "Map-Reduce Framework"  # Hadoop's name for the group of its record counters


def part_name(number: int) -> str:
    return f"part-{number:05d}"


@dataclass(frozen=True, eq=False)
class StepResult:
    """The part files and counters of one step."""

    parts: dict[str, bytes]
    counters: dict[str, dict[str, int]]
    _step: Step
    _inputs: Any  # a list of InputFile, and on Hadoop of HdfsInput too
    _job_id: str | None = None

    @cached_property
    def pairs(self) -> Pairs:
        """The decoded (key, value) pairs, in part order."""
        with fewer_collections():
            parts = self.parts.items()
            return [self._read(name, line) for name, data in parts for line in data.splitlines()]

    def _read(self, part: str, line: bytes) -> tuple[Any, Any]:
        try:
            return self._step.read_output(line)
        except Exception as error:
            raise JobError(
                f"{part} of {self._step} holds {excerpt(line.decode(errors='replace'))}, "
                "which the job's protocol can't read. On Hadoop, all that a task prints "
                "is output. `.parts` has the bytes."
            ) from error

    def _as_inputs(self) -> list[InputFile]:
        folder = f"step-{self._step.index + 1}"
        return [
            InputFile(f"{folder}/{name}", f"file:///{folder}/{name}", data)
            for name, data in self.parts.items()
        ]

    def __repr__(self) -> str:
        return f"<{self._step}: {_size(self)}>"


def _size(step: StepResult) -> str:
    records, parts = sum(data.count(b"\n") for data in step.parts.values()), len(step.parts)
    return f"{records:,} record{'s' * (records != 1)} in {parts} part file{'s' * (parts != 1)}"


class Table(NamedTuple):
    """How a job's pairs become tidy rows."""

    columns: tuple[str, ...] = ("key", "value")
    rows: Callable[[Pairs], list[Any]] = list


@dataclass(frozen=True, eq=False)
class Result:
    """A finished run. `parts`, `pairs` and `counters` are those of its last step."""

    steps: list[StepResult]
    cluster: str = "the simulator"
    _table: Table = field(default_factory=Table)

    @property
    def parts(self) -> dict[str, bytes]:
        return self.steps[-1].parts

    @property
    def pairs(self) -> Pairs:
        return self.steps[-1].pairs

    @property
    def counters(self) -> dict[str, dict[str, int]]:
        return self.steps[-1].counters

    @property
    def job_ids(self) -> list[str]:
        """Hadoop's id for each step. The simulator has none."""
        return [step._job_id for step in self.steps if step._job_id]

    @cached_property
    def trace(self) -> Trace:
        """The data at each stage. It displays itself in a notebook."""
        from mrlab.views.trace import Trace

        return Trace(self)

    def to_frame(self) -> pd.DataFrame:
        """A tidy table: an exercise's own columns, or `key` and `value`."""
        import pandas as pd

        return pd.DataFrame(self._rows(), columns=list(self._table.columns))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the part files and `_SUCCESS` to a new folder, as Hadoop does."""
        with new_folder(check_output_folder(folder)) as draft:
            write_files(draft, self.parts | {"_SUCCESS": b""})

    def _rows(self) -> list[Any]:
        with fewer_collections():
            return self._table.rows(self.pairs)

    def _summary(self) -> str:
        last = self.steps[-1]
        ids = f" ({', '.join(self.job_ids)})" if self.job_ids else ""
        return f"{last._step.program.file.class_name}, run by {self.cluster}{ids}: {_size(last)}"

    def __repr__(self) -> str:
        return f"<{self._summary()}>"

    def _repr_html_(self) -> str:
        from mrlab.views.preview import preview

        return preview(self)


def check_output_folder(folder: str | os.PathLike[str]) -> Path:
    path = Path(folder).expanduser()
    if os.path.lexists(path):
        raise InputError(f"{path} already exists. Name a new output folder, or delete that one.")
    return path
