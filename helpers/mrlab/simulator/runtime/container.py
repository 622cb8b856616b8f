"""What a task finds around it on Hadoop: a working folder, variables and two streams."""

import builtins
import inspect
import io
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from functools import lru_cache
from pathlib import Path
from typing import Any

from mrjob.compat import translate_jobconf_for_all_versions

from mrlab.errors import JobError, NotModelledError, warn
from mrlab.host.patching import case_preserved, set_environment, silence, swapped
from mrlab.messages import tr
from mrlab.planning.options import parse
from mrlab.planning.phases import Phase
from mrlab.planning.plan import ALLOW_PRINT, Step
from mrlab.simulator.runtime.context import Context


@contextmanager
def container(context: Context, phase: Phase, number: int) -> Iterator[Path]:
    folder = context.folder.fresh()
    variables = _variables(context, phase, number, str(folder))
    set_environment(context.environment | variables)
    with (
        chdir(folder),
        case_preserved(variables),
        _streams(context, phase),
        _utf8_by_default(),
    ):
        yield folder


def _variables(context: Context, phase: Phase, number: int, folder: str) -> dict[str, str]:
    job = f"simulator_{context.step.index + 1:04d}"
    task = f"{job}_{'r' if phase is Phase.REDUCER else 'm'}_{number:06d}"
    own: dict[str, object] = {
        "mapreduce.job.id": f"job_{job}",
        "mapreduce.task.id": f"task_{task}",
        "mapreduce.task.attempt.id": f"attempt_{task}_0",
        "mapreduce.task.partition": number,
        "mapreduce.task.ismap": "false" if phase is Phase.REDUCER else "true",
        "mapreduce.task.output.dir": folder,
        "mapreduce.input.fileinputformat.inputdir": context.input_uris,
    }
    if phase is not Phase.REDUCER:
        split = context.splits[number]
        own["mapreduce.map.input.file"] = split.file.uri
        own["mapreduce.map.input.start"] = split.start
        own["mapreduce.map.input.length"] = split.length
    given = {name: value for name, value in context.step.conf.items() if value}  # as Hadoop does
    conf = {**given, "mapreduce.job.maps": len(context.splits)}
    variables = {_variable(name): str(value) for name, value in conf.items()}
    for name, value in own.items():  # only these also come under their deprecated names
        variables |= dict.fromkeys(_all_spellings(name), str(value))
    return variables | {"TMPDIR": tempfile.gettempdir()} | context.step.program.environment


@lru_cache
def _variable(setting: str) -> str:
    return re.sub("[^A-Za-z0-9]", "_", setting)


@lru_cache
def _all_spellings(setting: str) -> list[str]:
    return list(map(_variable, translate_jobconf_for_all_versions(setting)))


@contextmanager
def _streams(context: Context, phase: Phase) -> Iterator[None]:
    stdout, stderr = sys.stdout, sys.stderr
    printed = False

    def show(line: str) -> None:
        nonlocal printed
        if context.step.allows(ALLOW_PRINT):
            raise NotModelledError.tr(
                "The simulator does not model printed lines as records ({step}). Run it with "
                'engine="hadoop".',
                step=context.step,
            )
        printed = True
        print(line, file=stdout)

    def log(line: str) -> None:
        if not context.counters.report(line):
            print(line, file=stderr)

    try:
        with (
            _lines_to(show) as out,
            _lines_to(log) as err,
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            yield
    finally:
        if printed and phase not in context.warned:
            context.warned.add(phase)
            warn(
                tr(
                    "The {phase} printed to standard output. Hadoop would read each printed line "
                    "as a record. print(..., file=sys.stderr) is safe on both.",
                    phase=phase,
                )
            )


def check_printed(context: Context, parts: list[bytes]) -> None:
    """Refuse an empty output if a phase printed and has no `yield`: it meant those as records."""
    if any(parts) or context.schedule.in_background:
        return
    step = context.step
    printers = [phase for phase in Phase if phase in context.warned and step.is_function(phase)]
    if printers := [phase for phase in printers if not _may_yield(step, phase)]:
        raise JobError.tr(
            "The {phase} of {step} printed lines, and the step's output is empty. Write "
            "`yield key, value` for each record. For a note that is no record, write "
            "print(..., file=sys.stderr).",
            phase=printers[-1],
            step=context.step,
        )


def _may_yield(step: Step, phase: Phase) -> bool:
    file = step.program.file
    with silence(), file.blamed(), file.loaded() as module:
        functions = parse(getattr(module, file.class_name), step.program.args).steps()[step.index]
        names = [f"{phase}_init", f"{phase}_final"]
        names.append("mapper_raw" if step.reads_whole_files and phase is Phase.MAPPER else phase)
        try:
            texts = [inspect.getsource(functions[name]) for name in names if functions[name]]
        except (OSError, TypeError):  # it is no plain function
            return True
    return any(re.search(r"\b(yield|lambda|return \S)", text) for text in texts)


@contextmanager
def _lines_to(receiver: Callable[[str], None]) -> Iterator[io.TextIOWrapper]:
    """A text stream with a `.buffer` for bytes, as mrjob expects of the standard streams."""
    sink = _LineSink(receiver)
    stream = io.TextIOWrapper(sink, "utf-8", "backslashreplace", "\n", write_through=True)
    try:
        yield stream
    finally:
        if sink.unfinished:
            sink.write(b"\n")


class _LineSink(io.RawIOBase):
    name = "<task>"

    def __init__(self, receiver: Callable[[str], None]) -> None:
        self.receiver, self.unfinished = receiver, b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        *lines, self.unfinished = (self.unfinished + data).split(b"\n")
        for line in lines:
            self.receiver(line.decode(errors="replace"))
        return len(data)


@contextmanager
def _utf8_by_default() -> Iterator[None]:
    """Make open() use UTF-8 whatever this machine's locale is, as it does in a task on Hadoop."""

    def text_encoding(encoding: str | None, stacklevel: int = 2) -> str:
        return encoding or "utf-8"

    def open_utf8(
        file: Any, mode: str = "r", buffering: int = -1, encoding: Any = None, *args: Any, **kw: Any
    ) -> Any:
        encoding = encoding if "b" in mode else text_encoding(encoding)
        return io.open(file, mode, buffering, encoding, *args, **kw)  # noqa: UP020

    with swapped(builtins, "open", open_utf8), swapped(io, "text_encoding", text_encoding):
        yield
