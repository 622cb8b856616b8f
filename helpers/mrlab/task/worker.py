"""What Hadoop starts for each task. It prepares the process, and then mrjob runs the job as usual.

A worker may have any Python from 3.8 on, with no packages: they come in the archives.
This file is also valid in Python 3.6, so that it can say when a worker's Python is too old.
"""

import io
import json
import os
import sys
import tempfile
import types
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

JOB, PACKAGES = Path("mrlab-job").absolute(), Path("mrlab-packages").absolute()
FAILURE, OLD_PYTHON = "mrlab-failure: ", "mrlab-old-python: "
OLDEST_PYTHON = (3, 8)


class CountedLines:
    """Standard input, remembering how far the job has read."""

    def __init__(self) -> None:
        self.count, self.last, self.stream = 0, b"", sys.stdin.buffer

    def __iter__(self) -> Any:
        for count, line in enumerate(self.stream, 1):
            self.count, self.last = count, line
            yield line


class NoRecords(io.RawIOBase):
    """Standard output for the job's own code. It passes nothing on: Hadoop would read records."""

    def __init__(self) -> None:
        self.printed = b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.printed = self.printed or bytes(data)
        return len(data)


def main() -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"\n{OLD_PYTHON}{sys.version.split()[0]}")
    sys.path[:1] = [str(JOB / "files"), str(JOB / "lib"), str(PACKAGES / "lib")]
    sys.path.append(str(PACKAGES / "shims"))  # only for a Python that lacks these modules
    manifest = json.loads((JOB / "manifest.json").read_text())
    os.environ.update(manifest["environment"])  # Hadoop would cut a value at its first space
    import_module("mrlab.messages").adopt(
        manifest["locale"], manifest["messages"], manifest["door"]
    )
    staged = _restore_input_name(manifest)
    lines = CountedLines()
    # In uber mode all tasks start in one folder, so each makes its own.
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder:
        for file in (JOB / "files").glob("*"):
            Path(folder, file.name).symlink_to(file)
        os.chdir(folder)
        try:
            _run(manifest, staged, lines)
        except (Exception, SystemExit) as error:
            _report(error, manifest, staged, lines)
            sys.exit(1)


def short_path(path: str) -> str:
    """The end of a path, which is the same however Hadoop spells the rest."""
    return "/".join(path.split("/")[-3:])


def _restore_input_name(manifest: Any) -> str:
    """Give the task the user's name for its input, and return the name that it is staged under."""
    path = os.environ.get("mapreduce_map_input_file", "")  # noqa: SIM112
    staged, (folder, _, name) = short_path(path), path.rpartition("/")
    if short_path(folder) in manifest["outputs"]:
        uri = f"{manifest['outputs'][short_path(folder)]}/{name}"
    else:
        uri = manifest["inputs"].get(staged)
    if uri:
        os.environ.update(mapreduce_map_input_file=uri, map_input_file=uri)
    return staged


def _phase() -> str:
    return next(arg[2:] for arg in sys.argv if arg in ("--mapper", "--combiner", "--reducer"))


def _step() -> int:
    return int(next(arg.partition("=")[2] for arg in sys.argv if arg.startswith("--step-num=")))


def _command(manifest: Any) -> Any:
    return manifest["commands"][_step()].get(_phase())


def _run(manifest: Any, staged: str, lines: CountedLines) -> None:
    command = _command(manifest)
    if not command:
        _run_function(manifest, _whole_file(manifest, staged), lines)
    elif command["is_filter"]:
        with tempfile.TemporaryFile(dir=Path.cwd()) as lines.stream:
            _run_command(manifest, lines.stream)
            lines.stream.seek(0)
            _run_function(manifest, [], lines)
    else:
        _run_command(manifest, sys.stdout.buffer)


def _run_command(manifest: Any, output: Any) -> None:
    from mrlab.task.command import CHUNK, Command, Running

    running = Running(Command(**_command(manifest)), manifest["environment"])
    chunks = iter(lambda: os.read(0, CHUNK), b"")
    try:
        running.communicate(chunks, output.write, lambda line: os.write(2, line))
    finally:
        with suppress(OSError):
            running.process.kill()


def _whole_file(manifest: Any, staged: str) -> "list[str]":
    """The two arguments from which mrjob calls mapper_raw."""
    if _phase() != "mapper" or staged not in manifest["whole"]:
        return []
    sys.stdin.buffer.read()  # the line that names the file
    Path(manifest["whole"][staged]).symlink_to(JOB / "whole" / staged)
    return [manifest["whole"][staged], manifest["inputs"][staged]]


def _import_mrjob() -> None:
    """Without yaml and urllib.request, which no task needs of it, that takes half the time."""

    def later(name: str) -> Any:
        return lambda *args, **more: getattr(import_module("urllib.request"), name)(*args, **more)

    request = types.SimpleNamespace(urlopen=later("urlopen"), pathname2url=later("pathname2url"))
    stand_ins: Any = {"yaml": None, "urllib.request": request}
    absent = {name: each for name, each in stand_ins.items() if name not in sys.modules}
    sys.modules.update(absent)
    import_module("mrjob.job")
    for name in absent:
        del sys.modules[name]


def _run_function(manifest: Any, files: "list[str]", lines: CountedLines) -> None:
    _import_mrjob()
    from mrlab.task.portability import replacements
    from mrlab.task.script import MODULE, Script, Start

    for owner, name, value in replacements():
        setattr(owner, name, value)
    path, args = JOB / "source" / manifest["file"], files + sys.argv[1:] + manifest["args"]
    fields = [manifest[name] for name in ("runs_itself", "class", "is_chosen")]
    script = Script(path.read_text("utf-8"), str(path), *fields)
    checks_keys = _phase() == "mapper" and manifest["by_first_item"][_step()]
    execute, stdin, stdout = import_module("mrjob.job").MRJob.execute, sys.stdin, sys.stdout
    stdout.reconfigure(write_through=True)  # type: ignore[union-attr]
    stray = NoRecords()

    def work(job: Any) -> None:
        sys.stdin = stdin
        _check_records(job, checks_keys)
        execute(job.sandbox(lines, stdout.buffer, sys.stderr.buffer))
        lines.count = 0  # the rest of the file runs next, and no line is to blame for it

    if not manifest["may_print"][_step()]:
        sys.stdout = io.TextIOWrapper(stray, "utf-8", "backslashreplace", write_through=True)
    sys.modules[MODULE] = types.ModuleType(MODULE)
    Start(script, args, lambda job_class: job_class(args), work).run(sys.modules[MODULE])
    if stray.printed:
        _refuse_print(stray.printed)


def _check_records(job: Any, checks_keys: bool) -> None:
    """Add the simulator's checks of what a task yields."""
    from mrlab.task.protocols import checked_keys, checked_write

    pick_protocols, map_pairs = job.pick_protocols, job.map_pairs

    def checked_protocols(*args: Any, **more: Any) -> Any:
        read, write = pick_protocols(*args, **more)
        return read, checked_write(write)

    def checked_pairs(pairs: Any, step_num: int = 0) -> Any:
        return checked_keys(map_pairs(pairs, step_num), checked_protocols(step_num, "mapper")[1])

    job.pick_protocols = checked_protocols
    if checks_keys:
        job.map_pairs = checked_pairs


def _refuse_print(printed: bytes) -> None:
    from mrlab.messages import tr
    from mrlab.task.failure import PrintError, excerpt

    raise PrintError(
        tr(
            "It printed {text}, and Hadoop reads each printed line as a record. Write "
            "print(..., file=sys.stderr). If the lines are meant as records, yield them, or set "
            'jobconf={{"mrlab.allow.print": True}}.',
            text=excerpt(printed.decode(errors="replace")),
        )
    )


def _report(error: BaseException, manifest: Any, staged: str, lines: CountedLines) -> None:
    """Write the failure to the task's log as one line, for the client to find."""
    from mrlab.messages import tr
    from mrlab.task.executables import CommandError
    from mrlab.task.failure import PrintError, excerpt

    failure = {
        "phase": _phase(),
        "staged": staged,
        "uri": os.environ.get("mapreduce_map_input_file"),  # noqa: SIM112
        "start": int(os.environ.get("mapreduce_map_input_start", 0)),  # noqa: SIM112
        "count": lines.count,
        "line": excerpt(lines.last.rstrip(b"\n").decode(errors="replace")),
    }
    if isinstance(error, CommandError):
        failure.update(details=str(error), by_command=True)
    elif isinstance(error, PrintError):
        failure.update(details=str(error), by_print=True)
    else:
        failure.update(_details(error, manifest))
    if isinstance(error, SyntaxError):  # the client's Python has taken the same file
        version = tr("The cluster's workers run Python {version}.", version=sys.version.split()[0])
        failure["details"] = f"{failure['details']}\n{version}"
    print(f"\n{failure['details']}\n{FAILURE}{json.dumps(failure)}", file=sys.stderr)


def _details(error: BaseException, manifest: Any) -> "dict[str, str]":
    """The traceback of a job's error, with the key or the hook that it came from."""
    from mrlab.task.adapter import failed_call
    from mrlab.task.failure import excerpt, explain

    call = failed_call(error)
    found = {"details": explain(error, str(JOB / "source" / manifest["file"]), call.function)}
    if call.keys:
        found["key"] = excerpt(call.keys[0])
    if call.hook:
        found["hook"] = f"{_phase()}_{call.hook}"
    return found


if __name__ == "__main__":
    main()
