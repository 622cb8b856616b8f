"""Which run of a cell made each of a notebook's functions and jobs, and which are left over.

Python keeps a definition when its cell is run again with an error, or under another name.
"""

import re
import traceback
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

from mrlab.host.punctuation import punctuation_advice
from mrlab.messages import tr

DEFINITION = re.compile(r"^(?:(?:class|def) +(\w+)|(\w+) *=(?!=))", re.M)
JAVA_CELL = re.compile(r"(?m)^%%java\b")
SCRIPT_CELL = re.compile(r"(?m)^%%(mapper|reducer)\b[ \t]*(\w*)")


class CellRun(NamedTuple):
    number: int  # the notebook shows it beside the cell, as [7]
    code: str


@dataclass
class Definition:
    name: str
    value: Any
    cell_id: str | None = None  # JupyterLab and VS Code send one, and a terminal does not
    outdated: bool = False
    error: str = ""  # that of its cell's last run
    run: CellRun | None = None  # the one that made it


_definitions: dict[str, Definition] = {}


def names_defined(cell: str) -> set[str]:
    """Read from the text, since a cell with a syntax error has no tree."""
    if script := SCRIPT_CELL.search(cell):
        return {script[2]}
    if JAVA_CELL.search(cell):
        from mrlab.planning.javafile import JavaFile  # slow to import, and seldom needed

        return {each.name for each in JavaFile(Path(), cell).classes}
    return {keyword or assigned for keyword, assigned in DEFINITION.findall(cell)}


def outdated(value: Any) -> Definition | None:
    return next((d for d in _definitions.values() if d.outdated and d.value is value), None)


def run_of(value: Any) -> CellRun | None:
    return next((d.run for d in _definitions.values() if d.run and d.value is value), None)


def describe_error(result: Any) -> str:
    """The error of a cell that IPython has run, if it had one."""
    error = result.error_before_exec or result.error_in_exec
    if isinstance(error, SyntaxError):  # its own text names a file that differs at each run
        problem = f"{type(error).__name__}: {error.msg}"
        said = tr("Line {number}: {problem}", number=error.lineno, problem=problem)
        return f"{said}\n{punctuation_advice(error)}".rstrip()
    return "".join(traceback.format_exception_only(error)).strip() if error else ""


def look_at(namespace: dict[str, Any]) -> set[str]:
    """Note what the namespace defines now. Returns the names that are new or have changed."""
    now = {name: value for name, value in namespace.items() if _is_made_as(name, value)}
    now |= _scripts_jobs(namespace)
    for name, known in list(_definitions.items()):
        if now.get(name) is not known.value:
            del _definitions[name]
    changed = now.keys() - _definitions.keys()
    _definitions.update({name: Definition(name, now[name]) for name in changed})
    return changed


def _is_made_as(name: str, value: Any) -> bool:
    """A second name for a function says nothing about the cell that made it."""
    if isinstance(value, FunctionType) and "<locals>" in value.__qualname__:
        return True  # a decorator made it
    is_named = callable(value) and getattr(value, "__name__", None) in (name, "<lambda>")
    return is_named or isinstance(value, partial)


def _scripts_jobs(namespace: dict[str, Any]) -> dict[str, type]:
    """Each job from mrlab.streaming, under its first name. The class has no name of its own."""
    first: dict[type, str] = {}
    for name in [*_definitions, *namespace]:
        value = namespace.get(name)
        if isinstance(value, type) and value.__name__ == "Streaming" and not name.startswith("_"):
            first.setdefault(value, name)
    return {name: job for job, name in first.items()}


def note_run(namespace: dict[str, Any], result: Any) -> list[Definition]:
    """Call this after each cell. Returns what the cell has made outdated."""
    changed, error = look_at(namespace), describe_error(result)
    named, cell_id = names_defined(result.info.raw_cell), result.info.cell_id
    run, left_over = CellRun(result.execution_count, result.info.raw_cell), []
    for name, known in _definitions.items():
        # A cell that imports its function gives the same one at each run.
        if run.number and (name in changed or (known.run and known.run.code == run.code)):
            known.run = run
        is_own = name in named or (cell_id is not None and known.cell_id == cell_id)
        if is_own and name not in changed and (error or name not in named):
            known.outdated, known.error = True, error
            left_over.append(known)
        elif name in named:
            known.cell_id = cell_id
    return left_over
