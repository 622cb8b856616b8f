"""Build the executed notebooks from notebooks/source: all, or those whose numbers are given."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"},
    "language_info": {"name": "python"},
}


def student_edition(source: Path) -> nbformat.NotebookNode:
    cells = jupytext.read(source, fmt="py:percent").cells
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # random ids would change every file at each build
        cell.metadata.pop("lines_to_next_cell", None)
    return nbformat.v4.new_notebook(cells=cells, metadata=METADATA)


def build(source: Path) -> None:
    notebook = student_edition(source)
    with TemporaryDirectory() as folder:
        NotebookClient(notebook, record_timing=False).execute(cwd=folder)
    notebook.metadata = nbformat.from_dict(METADATA)
    nbformat.write(notebook, NOTEBOOKS / f"{source.stem}.ipynb")


if __name__ == "__main__":
    for source in sorted((NOTEBOOKS / "source").glob("[0-9][0-9]-*.py")):
        if source.name[:2] in sys.argv[1:] or not sys.argv[1:]:
            print("Building", source.stem)
            build(source)
