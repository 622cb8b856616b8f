"""What a run returns."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mrlab.errors import InputError, MrlabError
from mrlab.host.folders import new_folder, write_blocks
from mrlab.host.progress import byte_bar
from mrlab.host.streams import blocks
from mrlab.inputs import is_hdfs
from mrlab.messages import tr
from mrlab.result.finished import FRAMEWORK, FinishedJob, FinishedStep, Pairs
from mrlab.result.preview import preview
from mrlab.result.stored import open_part

if TYPE_CHECKING:
    import pandas as pd

    from mrlab.trace.views.trace import Trace

__all__ = ["FRAMEWORK", "Result", "StepResult", "check_output_folder", "finished"]


class SaveError(MrlabError, OSError):
    """A result's folder could not be written."""

    def __init__(self, folder: Path, cause: OSError) -> None:
        super().__init__(
            tr(
                "Can't write the folder {folder}: {reason}.",
                folder=folder,
                reason=cause.strerror or cause,
            )
        )
        self.errno = cause.errno


class StepResult:
    """The part files and counters of one step."""

    def __init__(self, step: FinishedStep) -> None:
        self._finished, self.counters = step, step.counters

    @cached_property
    def parts(self) -> dict[str, bytes]:
        """The bytes of each part file. Large ones are fetched from Hadoop only now."""
        return self._finished.parts

    @property
    def pairs(self) -> Pairs:
        """The decoded (key, value) pairs, in part order."""
        return self._finished.pairs

    def __repr__(self) -> str:
        return tr("<{step}: {size}>", step=self._finished.step, size=self._finished.size())


class Result(StepResult):
    """A finished run. `parts`, `pairs` and `counters` are those of its last step."""

    def __init__(self, job: FinishedJob) -> None:
        super().__init__(job.steps[-1])
        self._job, self.cluster = job, job.engine_name
        self.steps = [StepResult(step) for step in job.steps]

    @property
    def job_ids(self) -> list[str]:
        """Hadoop's id for each step. The simulator has none."""
        return self._job.job_ids

    @cached_property
    def trace(self) -> Trace:
        """The data at each stage. It displays itself in a notebook."""
        from mrlab.trace.views.trace import Trace

        if self._finished.is_java:
            raise InputError.tr(
                "A Java job has no trace: a trace is made by the simulator, and Java needs "
                "Hadoop. `.counters` has the number of records at each stage."
            )
        return Trace(self._job)

    def to_frame(self) -> pd.DataFrame:
        """A tidy table: a recipe's own columns, or `key` and `value`."""
        return self._job.to_frame()

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the part files and `_SUCCESS` to a new folder, as Hadoop does."""
        path = check_output_folder(folder)
        try:
            with new_folder(path) as draft:
                _write_parts(draft, self._finished)
        except OSError as error:  # it would name the hidden draft, which is gone
            raise SaveError(path, error) from None

    def __repr__(self) -> str:
        return f"<{self._job.summary()}>"

    def _repr_html_(self) -> str:
        return preview(self._job)


def _write_parts(folder: Path, step: FinishedStep) -> None:
    with byte_bar(tr("Saving"), step.output_size) as counted:
        for name, part in {**step.output, "_SUCCESS": b""}.items():
            write_blocks(folder / name, counted(blocks(open_part(part))))


def finished(result: Result) -> FinishedJob:
    """The library's own side of a result. As an attribute, it would be public forever."""
    return result._job  # noqa: SLF001


def check_output_folder(folder: str | os.PathLike[str]) -> Path:
    if is_hdfs(folder):
        raise InputError.tr(
            "A result is saved on this machine. For {folder}, run the job with "
            'engine="hadoop" and output={folder!r}.',
            folder=folder,
        )
    path = Path(folder).expanduser()
    if os.path.lexists(path):
        raise InputError.tr(
            "{path} already exists. Name a new output folder, or delete that one.", path=path
        )
    if file := next(filter(os.path.isfile, path.parents), None):
        raise InputError.tr(
            "Can't write the folder {path}, because {file} is a file.", path=path, file=file
        )
    return path
