"""Build the executed notebooks from notebooks/source: all, or those whose numbers are given."""

import argparse
import sys
from pathlib import Path

import nbformat

from mrlab.errors import MrlabError
from mrlab.lessons.execution import run_lab, text_of

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


def sources(labs: list[str]) -> list[Path]:
    found = []
    for lab in labs or ["[0-9][0-9]"]:
        matches = [Path(lab)] if Path(lab).is_file() else NOTEBOOKS.glob(f"source/{lab}-*.py")
        found += sorted(matches) or sys.exit(f"notebooks/source has no lab {lab}.")
    return found


def print_outputs(notebook: nbformat.NotebookNode) -> None:
    for cell in notebook.cells:
        if cell.get("outputs"):
            print(f"\n[{cell.execution_count}] {cell.source.splitlines()[0]}")
            print("\n".join(text_of(output).rstrip() for output in cell.outputs))


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", metavar="LAB", help="a number such as 03, or a file")
    parser.add_argument(
        "--draft",
        type=Path,
        metavar="DIR",
        help="run without Hadoop, print the outputs, and write to DIR instead of notebooks/",
    )
    options = parser.parse_args(argv)
    folder = options.draft or NOTEBOOKS
    if options.draft and options.draft.resolve() == NOTEBOOKS.resolve():
        parser.error("a draft has skipped cells, so it can't go to notebooks/")
    for source in sources(options.labs):
        print("Building", source.stem, flush=True)
        try:
            notebook = run_lab(source, without_hadoop=bool(options.draft))
        except MrlabError as error:
            sys.exit(str(error))
        folder.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, folder / f"{source.stem}.ipynb")
        if options.draft:
            print_outputs(notebook)


if __name__ == "__main__":
    main()
