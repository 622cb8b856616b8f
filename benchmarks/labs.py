"""How long each lab takes without Hadoop, and the most memory that its kernel holds."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

PEAK = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)"


def measure(lab: Path) -> tuple[float, int]:
    notebook = nbformat.read(lab, 4)
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        NotebookClient(notebook).execute(cwd=folder, env=os.environ | {"MRLAB_JAVA": "none"})
    return time.perf_counter() - start, int(notebook.cells[-1].outputs[0].text)


if __name__ == "__main__":
    print("| lab | seconds | peak MB |\n|---|---|---|")
    for lab in sorted((Path(__file__).parents[1] / "notebooks").glob("[0-9][0-9]-*.ipynb")):
        print("| {} | {:.0f} | {} |".format(lab.stem, *measure(lab)), flush=True)
