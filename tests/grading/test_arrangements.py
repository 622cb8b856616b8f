"""What the check calls correct gets the check's marks, however the student arranges the cells."""

import json
import random
import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell, new_output

from courses import EXAMPLE as LAB
from courses import answered, at
from mrlab.grading.edition import graded_edition
from mrlab.grading.marking import MarkingOptions, mark_answer
from mrlab.grading.submission import restore

pytestmark = pytest.mark.slow
JOB, FUNCTION = "42-mean-length", "42-ties"
WORDS = "def words(line): return line.lower().split()\n"
JOB_CLASS = "from mrjob.job import MRJob\nclass Other(MRJob): pass\n"
USES_WORDS = (
    LAB.cell(JOB)
    .solution.replace("line.lower().split()", "words(line)")
    .replace("%%job\n", "%%job\nfrom helper import words\n")
)
BEST = "def best(counts, n): return sorted(counts, key=lambda w: (-counts[w], w))[:n]\n"
RANKED = BEST.replace("best", "ranked")
# {name: (exercise, the answer's cell, the cells that the student runs before it)}
SHAPES = {
    "job, writefile": (JOB, USES_WORDS, [f"%%writefile helper.py\n{WORDS}"]),
    "job, other job": (JOB, USES_WORDS, [f"%%job helper.py\n{WORDS}{JOB_CLASS}"]),
    "import": (FUNCTION, "from myf import best", [f"%%writefile myf.py\n{BEST}"]),
    "import as": (FUNCTION, "from myf import ranked as best", [f"%%file myf.py\n{RANKED}"]),
    "import all": (FUNCTION, "from myf import *", [f"%%writefile myf.py\n{BEST}"]),
    "run": (FUNCTION, "%run myf.py", [f"%%writefile myf.py\n{BEST}"]),
    "from a job": (FUNCTION, "from myf import best", [f"%%job myf.py\n{BEST}{JOB_CLASS}"]),
    "assignment": (FUNCTION, "best = myf.best", [f"%%writefile myf.py\n{BEST}", "import myf"]),
    "two modules": (
        FUNCTION,
        "from outer import best",
        [f"%%writefile inner.py\n{BEST}", "%%writefile outer.py\nfrom inner import best"],
    ),
}
KERNEL = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from mrlab.notebook import magics
shell = InteractiveShell.instance()
magics.register()
for cell in json.load(sys.stdin):
    shell.run_cell(cell, store_history=True)
"""


def printed_by(cells, folder):
    """As a student runs them."""
    folder.mkdir()
    command, text = [sys.executable, "-c", KERNEL], json.dumps(["import mrlab", *cells])
    return subprocess.run(command, input=text, cwd=folder, capture_output=True, text=True).stdout


def arranged(notebook, name, answer, others, chance):
    """The other cells may lie anywhere, and the answer may be in a new cell."""
    if chance.random() < 0.3:
        notebook.cells.insert(at(notebook, name) + 1, new_code_cell(answer))
    else:
        notebook.cells[at(notebook, name)].source = answer
    for cell in others:
        places = [2, at(notebook, name), at(notebook, f"check-{name}"), len(notebook.cells)]
        notebook.cells.insert(chance.choice(places), new_code_cell(cell))


@pytest.mark.parametrize("shape", SHAPES)
def test_what_the_check_calls_correct_gets_its_marks(shape, tmp_path, monkeypatch):
    (name, answer, others), chance = SHAPES[shape], random.Random(shape)
    source = graded_edition(LAB)
    check = source.cells[at(source, f"check-{name}")].source
    printed = printed_by([*others, answer, check], tmp_path / "student")
    assert f"Correct: {name} " in printed

    (tmp_path / "marking").mkdir()
    monkeypatch.chdir(tmp_path / "marking")
    for is_cleared in True, False:
        notebook = answered(source, {each: cell.starter for each, cell in LAB.cells.items()})
        arranged(notebook, name, answer, others, chance)
        if not is_cleared:
            outputs = [new_output("stream", text=printed)]
            notebook.cells[at(notebook, f"check-{name}")].outputs = outputs
        restored = restore(notebook, source)
        found = mark_answer(LAB, name, restored, MarkingOptions(partial_credit=True))
        cells = [cell.source[:30] for cell in notebook.cells]
        assert (found.share, found.notes) == (1, []), (cells, found.report)
        assert not restored.metadata.mrlab.to_check, cells
