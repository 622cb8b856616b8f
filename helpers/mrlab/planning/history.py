"""Which run of a cell made each of a notebook's functions and jobs, and which are left over.

Python keeps a definition when its cell is run again with an error, or under another name.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

DEFINITION = re.compile(r"^(?:(?:class|def) +(\w+)|(\w+) *=(?!=))", re.M)
JAVA_CELL = re.compile(r"(?m)^%%java\b")
SCRIPT_CELL = re.compile(r"(?m)^%%(mapper|reducer)\b[ \t]*(\w*)")


class CellRun(NamedTuple):
    number: int  # the notebook shows it beside the cell, as [7]
    code: str


@dataclass
class Definition:
    """A function or a job in the notebook's namespace."""

    name: str
    value: Any
    cell_id: str | None = None  # JupyterLab and VS Code send one, and a terminal does not
    outdated: bool = False
    error: str = ""  # that of its cell's last run
    run: CellRun | None = None  # the one that made it


definitions: dict[str, Definition] = {}  # notebook/history.py keeps it up to date


def names_defined(cell: str) -> set[str]:
    """The names that a cell defines. They are read from its text, which may have a syntax error."""
    if script := SCRIPT_CELL.search(cell):
        return {script[2]}
    if JAVA_CELL.search(cell):
        from mrlab.planning.javafile import JavaFile  # slow to import, and seldom needed

        return {each.name for each in JavaFile(Path(), cell).classes}
    return {keyword or assigned for keyword, assigned in DEFINITION.findall(cell)}


def outdated(value: Any) -> Definition | None:
    """The value's definition, if its cell has failed or has stopped defining it since."""
    return next((d for d in definitions.values() if d.outdated and d.value is value), None)


def run_of(value: Any) -> CellRun | None:
    """The run of a cell that made the value."""
    return next((d.run for d in definitions.values() if d.run and d.value is value), None)
