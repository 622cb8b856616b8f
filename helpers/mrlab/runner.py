"""Run one job: prepare its input, plan it, and hand both to an engine."""

import os
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mrlab import simulator
from mrlab.errors import InputError
from mrlab.inputs import HdfsInput, Input, InputFile, find_files
from mrlab.isolation import fewer_collections
from mrlab.jobfile import JobFile
from mrlab.plan import make_plan
from mrlab.result import Result
from mrlab.sidefiles import Source
from mrlab.simulator.limits import check_lines, check_size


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
    try:
        with fewer_collections():
            return Result(simulator.run_steps(steps, files))
    except BaseException as error:
        # A notebook keeps its last traceback, and would keep a stopped job's records with it.
        traceback.clear_frames(error.__traceback__)
        raise


def gather(
    inputs: Any,
    read: Callable[[Path], InputFile],
    read_result: Callable[[Result], list[InputFile]] = lambda r: r.steps[-1]._as_inputs(),
    *,
    engine: str = "sim",
) -> Sequence[Input]:
    """Whatever the user gave as input, as a list of files."""
    found = list(_find(inputs, read_result))
    if not found:
        raise InputError("There is no input: name at least one file or folder.")
    if engine == "sim":
        check_size(each for each in found if not isinstance(each, HdfsInput))
    files = [read(each) if isinstance(each, Path) else each for each in found]
    if engine == "sim":
        check_lines(each for each in files if isinstance(each, InputFile))
    return files


def _find(inputs: Any, read_result: Callable[[Result], list[InputFile]]) -> Iterator[Path | Input]:
    if isinstance(inputs, InputFile):
        yield inputs
    elif isinstance(inputs, Result):
        yield from read_result(inputs)
    elif isinstance(inputs, str) and inputs.startswith("hdfs://"):
        yield HdfsInput(inputs)
    elif isinstance(inputs, str | os.PathLike):
        yield from find_files(inputs)
    elif isinstance(inputs, Iterable) and not isinstance(inputs, bytes) and not _is_frame(inputs):
        for each in inputs:
            yield from _find(each, read_result)
    else:
        raise InputError(
            "An input is a path, a list of paths or an earlier result, not a "
            f"{type(inputs).__name__}. mrlab.lines(...) makes one from strings or a DataFrame."
        )


def _is_frame(value: Any) -> bool:
    return type(value).__name__ in ("DataFrame", "Series")
