"""Whatever the user gave as `files=`, as paths or bytes."""

import os
from collections.abc import Mapping
from typing import Any

from mrlab.errors import InputError
from mrlab.inputs import InputFile
from mrlab.planning.sidefiles import SideFile
from mrlab.result import StepResult


def side_files(files: Any) -> dict[str, SideFile]:
    if files is None or isinstance(files, list | tuple) and not files:
        return {}
    if not isinstance(files, Mapping):
        raise InputError.tr(
            'files is a dict that gives each side file a name, such as {{"stop.txt": '
            '"data/stop.txt"}}. This {kind} is not that.',
            kind=type(files).__name__,
        )
    return {_name(name): _source(name, source) for name, source in files.items()}


def _name(name: Any) -> str:
    if not isinstance(name, str | os.PathLike):
        raise InputError.tr(
            "{name!r} can't name a side file: use a name such as 'stop.txt'.", name=name
        )
    return str(os.fspath(name))


def _source(name: str, source: Any) -> SideFile:
    if isinstance(source, InputFile):
        return source.data
    if isinstance(source, StepResult):  # as `hadoop fs -getmerge` joins them
        return b"".join(source.parts.values())
    if isinstance(source, str) and "\n" in source:
        raise InputError.tr(
            "The side file {name!r} was given lines of text, but a string is a path. To give "
            "the text itself, use mrlab.lines(...).",
            name=name,
        )
    if isinstance(source, str | os.PathLike | bytes):
        return source
    raise InputError.tr(
        "The side file {name!r} is a path, bytes or an earlier result, not a {kind}. "
        "mrlab.lines(...) makes one from strings or a DataFrame.",
        name=name,
        kind=type(source).__name__,
    )
