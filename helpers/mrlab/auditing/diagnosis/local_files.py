"""Find files of this machine that a job names by their full path. A cluster's workers lack them."""

import os
import site
import sys
from pathlib import Path

import mrlab.errors
from mrlab.auditing.job_code import CodeLine
from mrlab.auditing.trial_runner import TrialRunner
from mrlab.planning.plan import Step

# What a worker has too: Python, its packages, and the system's own files.
EVERYWHERE: list[str | Path] = [
    *(sys.prefix, sys.base_prefix, site.getusersitepackages(), Path(mrlab.errors.__file__).parent),
    *("/proc", "/sys", "/etc", "/bin", "/usr/bin", "/usr/local/bin"),
]


def opened_by_full_path(runner: TrialRunner) -> dict[Path, CodeLine | None]:
    """The opened files that the job itself names, and not those that a library opens for itself."""
    named = _paths(runner.steps, runner.source.texts)
    folders = {path for path in named if path.is_absolute() and path.name}
    # A task may look beside its own file for one that was sent, and on Hadoop it is there.
    sent = {Path(name).name for name in runner.steps[0].program.side_files}
    unsent = {path.name for path in named} - sent
    return {
        path: line
        for path, line in runner.usual.opened.items()
        if (folders & {path, *path.parents} or path.name in unsent) and _is_only_here(path)
    }


def named_by_commands(runner: TrialRunner) -> list[Path]:
    """The files that a command's words or script name. What a command opens can't be watched."""
    if not (words := runner.source.words):
        return []
    named = _paths(runner.steps, [*words, *" ".join(words).split(), *runner.source.scripts_texts])
    return [path for path in named if path.is_absolute() and _is_only_here(path)]


def _paths(steps: list[Step], texts: list[str]) -> list[Path]:
    program = steps[0].program
    settings = [value for step in steps for value in step.conf.values()]
    texts = [*texts, *program.args, *program.environment.values(), *settings]
    texts += [text.partition("=")[2] for text in texts]  # --stop=/home/ann/stop.txt
    # Path.expanduser raises an error on a text such as "~x".
    return [Path(os.path.expanduser(t)) for t in dict.fromkeys(texts) if "\0" not in t]  # noqa: PTH111


def _is_only_here(path: Path) -> bool:
    is_file = os.path.isfile(path)  # noqa: PTH113 (a text may be too long for a name)
    return is_file and not any(map(path.is_relative_to, EVERYWHERE))
