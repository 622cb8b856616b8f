"""What the user asked for, besides the job and its input."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mrlab.errors import InputError
from mrlab.inputs import InputFile
from mrlab.messages import tr
from mrlab.planning.classes import check_classes
from mrlab.planning.jobfile import JobFile
from mrlab.planning.plan import Step, make_plan
from mrlab.planning.sidefiles import SideFile
from mrlab.result import StepResult
from mrlab.runner.gather import Reading

GivenFiles = Mapping[str, SideFile | InputFile | StepResult]  # what users may pass as files=


@dataclass(frozen=True)
class Request:
    args: list[str]
    files: Mapping[str, SideFile]
    jobconf: Mapping[str, Any]
    engine: str

    @classmethod
    def of(
        cls,
        args: Sequence[Any],
        files: GivenFiles | None,
        jobconf: Mapping[str, Any] | None,
        engine: str = "sim",
    ) -> "Request":
        if isinstance(args, str):
            raise InputError(tr("args is a list of words, such as {words}.", words=args.split()))
        if engine not in ("sim", "hadoop"):
            raise InputError(tr('The engine is "sim" or "hadoop", not {engine!r}.', engine=engine))
        return cls([str(arg) for arg in args], _side_files(files), jobconf or {}, engine)

    @property
    def reading(self) -> Reading:
        return Reading.LIMITED if self.engine == "sim" else Reading.STREAMED

    def plan(self, file: JobFile) -> list[Step]:
        steps = make_plan(file, self.args, self.files, self.jobconf)
        for step in steps:
            check_classes(step)
        return steps


def _side_files(files: Any) -> dict[str, SideFile]:
    if files is None or isinstance(files, list | tuple) and not files:
        return {}
    if not isinstance(files, Mapping):
        raise InputError(
            tr(
                'files is a dict that gives each side file a name, such as {{"stop.txt": '
                '"data/stop.txt"}}. This {kind} is not that.',
                kind=type(files).__name__,
            )
        )
    return {_name(name): _source(name, source) for name, source in files.items()}


def _name(name: Any) -> str:
    if not isinstance(name, str | os.PathLike):
        raise InputError(
            tr("{name!r} can't name a side file: use a name such as 'stop.txt'.", name=name)
        )
    return str(os.fspath(name))


def _source(name: str, source: Any) -> SideFile:
    if isinstance(source, InputFile):
        return source.data
    if isinstance(source, StepResult):  # as `hadoop fs -getmerge` joins them
        return b"".join(source.parts.values())
    if isinstance(source, str) and "\n" in source:
        raise InputError(
            tr(
                "The side file {name!r} was given lines of text, but a string is a path. To give "
                "the text itself, use mrlab.lines(...).",
                name=name,
            )
        )
    if isinstance(source, str | os.PathLike | bytes):
        return source
    raise InputError(
        tr(
            "The side file {name!r} is a path, bytes or an earlier result, not a {kind}. "
            "mrlab.lines(...) makes one from strings or a DataFrame.",
            name=name,
            kind=type(source).__name__,
        )
    )
