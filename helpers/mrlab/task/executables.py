"""Which program a command's first word means."""

from __future__ import annotations

import os
import re
import shutil
import sys
from pathlib import Path

from mrlab.errors import JobError
from mrlab.messages import deferred, tr

PYTHON = re.compile(r"python(3(\.\d+)?)?(\.exe)?")
# So that neither the user's language nor the machine's changes how `sort` or `print` behaves.
ALIKE = {"LC_ALL": "C.UTF-8", "PYTHONUTF8": "1", "PYTHON_COLORS": "0"}
# What `cat` does, for a machine with no such program. Many tutorials use it as a mapper.
CAT = """\
import shutil, sys
for name in sys.argv[1:] or ["-"]:
    shutil.copyfileobj(sys.stdin.buffer if name == "-" else open(name, "rb"), sys.stdout.buffer)
"""

MISSING = deferred(
    "There is no program named {name} on the machine that runs the task. Check the spelling, and "
    "install it. If it is a script of yours, send it with files=."
)
MISSING_INTERPRETER = deferred(
    "The first line of {script} asks for {name}, and the machine that runs the task has no such "
    "program. Install it, or change that line."
)
NOT_ON_WINDOWS = deferred(
    "Windows lacks Linux's commands, such as sh, awk, grep, sort and wc. Write this step in "
    "Python, or work in WSL: `mrlab doctor` lists the steps."
)


class CommandError(JobError):
    """What went wrong with a command. Its engine says which task it was."""


def command_environment(own: dict[str, str]) -> dict[str, str]:
    return {**os.environ, **ALIKE, **own}


def command_line(words: list[str], environment: dict[str, str]) -> list[str]:
    """The words to start. As on Hadoop, a program is sought in the folder, and then along PATH."""
    name, *arguments = words
    if Path(name).is_absolute() or not Path(name).is_file():
        if _is_plain_cat(words) and not _which(name, environment):
            return [sys.executable, "-I", "-S", "-c", CAT, *arguments]
        return [_find(name, environment, tr(MISSING, name=name)), *arguments]
    # Windows can't read a first line such as #!/usr/bin/env python3, so we do, everywhere.
    if interpreter := _interpreter(Path(name)):
        problem = tr(MISSING_INTERPRETER, script=name, name=interpreter[0])
        return [_find(interpreter[0], environment, problem), *interpreter[1:], *words]
    return [str(Path(name).absolute()), *arguments]


def _find(name: str, environment: dict[str, str], problem: str) -> str:
    """A program's path. `python3` is the Python that runs mrlab's own tasks."""
    is_python = PYTHON.fullmatch(Path(name).name)
    if is_python and name == Path(name).name:
        return sys.executable
    if found := _which(name, environment):
        return found
    if is_python:
        return sys.executable
    raise CommandError(f"{problem}\n{tr(NOT_ON_WINDOWS)}" if sys.platform == "win32" else problem)


def _which(name: str, environment: dict[str, str]) -> str | None:
    if sys.platform != "win32":
        return shutil.which(name, path=environment.get("PATH"))
    # Windows' own sort, find and bash share only their names with those that a job means.
    windows, path = Path(os.environ["SYSTEMROOT"]), os.get_exec_path(environment)
    folders = [f for f in path if windows not in (Path(f), *Path(f).parents)]
    return shutil.which(re.sub("^(/usr)?/bin/", "", name), path=os.pathsep.join(folders))


def _is_plain_cat(words: list[str]) -> bool:
    name, *arguments = words
    has_options = any(word.startswith("-") and word != "-" for word in arguments)
    return name in ("cat", "/bin/cat", "/usr/bin/cat") and not has_options


def _interpreter(script: Path) -> list[str]:
    with script.open("rb") as file:
        first = file.readline(256).decode("utf-8-sig", "replace")
    if not first.startswith("#!"):
        return {".py": ["python3"], ".sh": ["sh"]}.get(script.suffix, [])
    words = first[2:].split()
    if words and Path(words[0]).name == "env":
        return [word for word in words[1:] if word != "-S"]
    return words
