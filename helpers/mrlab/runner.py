"""Run one job: prepare its input, plan it, and hand both to an engine."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mrlab import simulator
from mrlab.errors import InputError
from mrlab.inputs import HdfsInput, Input, InputFile, find_files
from mrlab.jobfile import JobFile
from mrlab.plan import make_plan
from mrlab.result import Result
from mrlab.sidefiles import Source


@dataclass(frozen=True)
class Request:
    """What the user asked for, besides the job and its input."""

    args: Sequence[str]
    files: Mapping[str, Source]
    jobconf: Mapping[str, Any]
    engine: str

    def __post_init__(self) -> None:
        if self.engine not in ("sim", "hadoop"):
            raise InputError(f'The engine is "sim" or "hadoop", not {self.engine!r}.')


def run_job(file: JobFile, inputs: Sequence[Input], request: Request) -> Result:
    steps = make_plan(file, request.args, request.files, request.jobconf)
    if request.engine == "hadoop":
        from mrlab.hadoop import submit

        return submit.run_steps(steps, inputs)
    files = [each for each in inputs if isinstance(each, InputFile)]
    if len(files) < len(inputs):
        raise InputError('The simulator can\'t read hdfs:// inputs. Use engine="hadoop".')
    return Result(simulator.run_steps(steps, files))


def gather(
    inputs: Any,
    read: Callable[[Path], InputFile],
    read_result: Callable[[Result], list[InputFile]] = lambda r: r.steps[-1]._as_inputs(),
) -> Sequence[Input]:
    """Whatever the user gave as input, as a list of files."""
    if isinstance(inputs, InputFile):
        return [inputs]
    if isinstance(inputs, Result):
        return read_result(inputs)
    if isinstance(inputs, str) and inputs.startswith("hdfs://"):
        return [HdfsInput(inputs)]
    if isinstance(inputs, str | os.PathLike):
        return [read(path) for path in find_files(inputs)]
    if isinstance(inputs, Iterable) and not isinstance(inputs, bytes) and not _is_frame(inputs):
        files = [file for each in inputs for file in gather(each, read, read_result)]
        if not files:
            raise InputError("There is no input: name at least one file or folder.")
        return files
    raise InputError(
        f"An input is a path, a list of paths or an earlier result, not a {type(inputs).__name__}. "
        "mrlab.lines(...) makes one from strings or a DataFrame."
    )


def _is_frame(value: Any) -> bool:
    return type(value).__name__ in ("DataFrame", "Series")
