"""What travels with a job: its input, its own files, and the packages that it imports."""

import io
import json
import tarfile
from collections.abc import Iterator
from dataclasses import asdict
from importlib.metadata import distribution
from pathlib import Path

from mrlab.inputs import InputFile, Text
from mrlab.keys import is_by_first_item
from mrlab.messages import catalogue, current_door, current_locale
from mrlab.planning.plan import ALLOW_PRINT, Program, Step
from mrlab.task import ALSO_SHIPPED

PACKAGE = Path(__file__).parents[1]
FOR_WORKERS = ["task/**/*.py", *(f"{name}.py" for name in ALSO_SHIPPED)]


def job_archive(steps: list[Step], inputs: dict[str, Text], outputs: list[str]) -> bytes:
    """The job's files and ours, in one archive: a user's name may not survive a command line."""
    program = steps[0].program
    small = {name: file for name, file in inputs.items() if isinstance(file, InputFile)}
    whole = {name: file for name, file in small.items() if file.whole is not None}
    manifest = {
        "file": program.file.path.name,
        "class": program.file.class_name,
        "runs_itself": program.file.script.runs_itself,
        "is_chosen": program.file.is_chosen,
        "args": program.args,
        "by_first_item": [is_by_first_item(step.conf) for step in steps],
        "may_print": [step.allows(ALLOW_PRINT) or bool(program.overrides) for step in steps],
        "environment": program.environment,
        "locale": current_locale(),
        "door": current_door(),
        "messages": catalogue(),
        "inputs": {name: file.uri for name, file in inputs.items()},
        "outputs": {name: f"file:///step-{n}" for n, name in enumerate(outputs, 1)},
        "whole": {name: file.local_name for name, file in whole.items()},
        "commands": [{p: asdict(each) for p, each in step.commands.items()} for step in steps],
    }
    ours = [path for pattern in FOR_WORKERS for path in PACKAGE.glob(pattern)]
    return _archive(
        {
            "manifest.json": json.dumps(manifest).encode(),
            f"source/{program.file.path.name}": program.file.source.encode(),
            **{f"files/{name}": data for name, data in program.side_files.items()},
            **{f"whole/{name}": file.whole or b"" for name, file in whole.items()},
            **{f"lib/mrlab/{path.relative_to(PACKAGE)}": path.read_bytes() for path in ours},
        }
    )


def packages_archive(program: Program) -> bytes:
    """mrjob, and jieba if the job may use it. Workers unpack it: jieba can't run from a zip."""
    folders = {"mrjob": "lib", "standard-distutils": "shims", "standard-pipes": "shims"}
    if program.file.imports & {"jieba", "mrlab"} and not program.is_scripts:
        folders["jieba"] = "lib"
    return _archive(
        {f"{folders[name]}/{path}": data for name in folders for path, data in _installed(name)}
    )


def _installed(name: str) -> Iterator[tuple[str, bytes]]:
    unneeded = {"..", "__pycache__", "lac_small", "examples", "tests"}
    for file in distribution(name).files or []:
        if unneeded.isdisjoint(file.parts) and not file.parts[0].endswith("-info"):
            yield file.as_posix(), file.read_binary()


def _archive(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(data), 0o755
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()
