"""After each cell that IPython runs, note which functions and jobs it made or left outdated."""

import traceback
from functools import partial
from types import FunctionType
from typing import Any

from mrlab.host.punctuation import punctuation_advice
from mrlab.messages import tr
from mrlab.planning.history import CellRun, Definition, definitions, names_defined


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
    for name, known in list(definitions.items()):
        if now.get(name) is not known.value:
            del definitions[name]
    changed = now.keys() - definitions.keys()
    definitions.update({name: Definition(name, now[name]) for name in changed})
    return changed


def _is_made_as(name: str, value: Any) -> bool:
    """Whether the value was defined under this name. A second name says nothing of its cell."""
    if isinstance(value, FunctionType) and "<locals>" in value.__qualname__:
        return True  # a decorator made it
    is_named = callable(value) and getattr(value, "__name__", None) in (name, "<lambda>")
    return is_named or isinstance(value, partial)


def _scripts_jobs(namespace: dict[str, Any]) -> dict[str, type]:
    """Each job from mrlab.streaming, under its first name. The class has no name of its own."""
    first: dict[type, str] = {}
    for name in [*definitions, *namespace]:
        value = namespace.get(name)
        if isinstance(value, type) and value.__name__ == "Streaming" and not name.startswith("_"):
            first.setdefault(value, name)
    return {name: job for job, name in first.items()}


def note_run(namespace: dict[str, Any], result: Any) -> list[Definition]:
    """Note a cell's run, and return the definitions that it has made outdated."""
    changed, error = look_at(namespace), describe_error(result)
    named, cell_id = names_defined(result.info.raw_cell), result.info.cell_id
    run, left_over = CellRun(result.execution_count, result.info.raw_cell), []
    for name, known in definitions.items():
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
