"""Students skip optional sections, and run cells again. A cell always shows the same."""

import os
import re
from copy import deepcopy

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from mrlab.course.editions import student_edition
from mrlab.course.execution import text_of
from mrlab.exercises.catalogue import public_labs
from sections import core_path


def shown(cell):
    """Its text and its pictures. Of an error, only the message: a traceback numbers the cell."""
    texts = [
        f"{out.ename}: {out.evalue}" if out.output_type == "error" else text_of(out)
        for out in cell.outputs
    ]
    pictures = [out.data["image/png"] for out in cell.outputs if "image/png" in out.get("data", {})]
    return re.sub("^Overwriting ", "Writing ", "\n".join(texts)), pictures  # from %%writefile


def unrepeatable(cells, folder, core=()):
    """Run the core path, each cell twice in a row, and all again. Gives the cells that changed."""
    places = range(len(cells))
    order = [*map(cells.index, core), *sorted([*places, *places]), *places]
    runs = [new_code_cell(cells[n].source, metadata=deepcopy(cells[n].metadata)) for n in order]
    variables = {"MRLAB_PROGRESS": "0", "MRLAB_HADOOP": "", "MRLAB_JAVA": str(folder / "none")}
    client = NotebookClient(new_notebook(cells=runs), coalesce_streams=True, allow_errors=True)
    client.execute(cwd=folder, env=os.environ | variables, cleanup_kc=True)
    first, changed = {}, {}
    for place, run in zip(order, runs, strict=True):
        raised = any(out.output_type == "error" for out in run.outputs)
        assert place in first or raised == ("raises-exception" in run.metadata.get("tags", [])), run
        if first.setdefault(place, shown(run)) != shown(run):
            changed[run.source] = (first[place][0], shown(run)[0])
    return changed


@pytest.mark.slow
@pytest.mark.parametrize("lab", public_labs(), ids=lambda lab: lab.name)
def test_the_core_path_runs_alone_and_every_cell_can_be_run_again(lab, tmp_path):
    cells = student_edition(lab.source).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    assert unrepeatable(code, tmp_path, core_path(cells)) == {}


@pytest.mark.slow
def test_a_cell_that_uses_up_its_data_is_found(tmp_path):
    sources = [
        "heap = [1]",
        "heap.pop()",
        "import os; print(os.path.exists('x'))",
        "open('x', 'w').close()",
    ]
    found = unrepeatable([new_code_cell(source) for source in sources], tmp_path)
    assert found == {
        sources[1]: ("1", "IndexError: pop from empty list"),
        sources[2]: ("False\n", "True\n"),
    }


@pytest.mark.parametrize("lab", public_labs(), ids=lambda lab: lab.name)
def test_hadoop_commands_allow_for_an_earlier_run(lab):
    """Hadoop refuses to replace a file or an output folder, and to delete one that is gone."""
    for cell in student_edition(lab.source).cells:
        if cell.source.startswith("%%hadoop"):
            deleted = re.findall(r"fs -rm -r -f (?:-skipTrash )?([\w/-]+)", cell.source)
            made = re.findall(r"(?:-output|-put [^-]\S*) ([\w/.-]+)", cell.source)
            assert len(deleted) == cell.source.count(" -rm "), cell.source
            assert all(path.startswith(tuple(deleted)) for path in made), cell.source
