import shutil
import subprocess
import sys

import nbformat
import pytest

from build_notebooks import NOTEBOOKS, student_edition

SOURCES = sorted((NOTEBOOKS / "source").glob("[0-9][0-9]-*.py"))
each_lab = pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)


def built(source):
    return NOTEBOOKS / f"{source.stem}.ipynb"


@each_lab
def test_a_notebook_is_its_source_with_every_cell_run(source):
    cells = nbformat.read(built(source), 4).cells
    assert [cell.source for cell in cells] == [c.source for c in student_edition(source).cells]
    counts = [cell.execution_count for cell in cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))


@pytest.mark.slow
@each_lab
def test_a_notebook_gives_its_stored_outputs(source, tmp_path):
    shutil.copy(built(source), tmp_path)
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-q"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
