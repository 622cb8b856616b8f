"""A teacher's commands, run with real nbgrader, which has an environment of its own."""

import csv
import os
import subprocess
from copy import deepcopy
from pathlib import Path

from mrlab.grading.submission import role
from mrlab.planning.cellfiles import HEADER

SCRIPTS = Path(__file__).parents[1] / ".venv-grading" / "bin"


def call(course, program, *words, status=0, **variables):
    assert (SCRIPTS / "nbgrader").exists(), "`make test` installs nbgrader in .venv-grading"
    path = os.pathsep.join([str(SCRIPTS), *os.get_exec_path()])  # nbgrader calls alembic by name
    environment = os.environ | {"PATH": path, "JUPYTER_CONFIG_DIR": str(course / ".jupyter")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # uv installs none: each start would compile
    command = [str(word) for word in (SCRIPTS / program, *words)]
    done = subprocess.run(
        command, cwd=course, env=environment | variables, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def export(course, **variables):
    """The rows of grades.csv."""
    call(course, "nbgrader", "export", **variables)
    with (course / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def at(notebook, name):
    return [role(cell) for cell in notebook.cells].index(name)


def answered(released, answers):
    notebook = deepcopy(released)
    for name, text in answers.items():
        notebook.cells[at(notebook, name)].source = text
    return notebook


def is_solution_file(name, data):
    """One that a %%job cell wrote, or any bytecode."""
    return data.startswith(HEADER.strip().encode()) or name.endswith(".pyc")


def files_with_a_solution(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return [path.name for path in files if is_solution_file(path.name, path.read_bytes())]
