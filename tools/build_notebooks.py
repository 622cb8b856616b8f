"""Build the executed notebooks from notebooks/source: all, or those whose numbers are given."""

import argparse
import sys
from pathlib import Path

import nbformat

from mrlab.course.copies import edition_folder
from mrlab.course.editions import student_edition
from mrlab.course.execution import BuildError, describe_pictures, run_lab, text_of
from mrlab.errors import MrlabError
from mrlab.language import choose_locale
from mrlab.messages import ENGLISH, LOCALES

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


def sources(labs: list[str]) -> list[Path]:
    found = []
    for lab in labs or ["[0-9][0-9]"]:
        matches = (
            [Path(lab)] if Path(lab).is_file() else NOTEBOOKS.glob(f"source/{lab}-*/lesson.py")
        )
        found += sorted(matches) or sys.exit(f"notebooks/source has no lab {lab}.")
    return found


def print_outputs(notebook: nbformat.NotebookNode) -> None:
    for cell in notebook.cells:
        if cell.get("outputs"):
            print(f"\n[{cell.execution_count}] {cell.source.splitlines()[0]}")
            print("\n".join(text_of(output).rstrip() for output in cell.outputs))


def with_stored_outputs(source: Path) -> nbformat.NotebookNode:
    notebook = student_edition(source)
    stored = nbformat.read(edition_folder() / f"{source.parent.name}.ipynb", 4)
    new, old = ([c for c in each.cells if c.cell_type == "code"] for each in (notebook, stored))
    if [cell.source for cell in new] != [cell.source for cell in old]:
        raise BuildError(f"{source.name}: a code cell has changed, so build it without --prose.")
    for cell, ran in zip(new, old, strict=True):
        cell.outputs, cell.execution_count = ran.outputs, ran.execution_count
        describe_pictures(cell)
    return notebook


def build(source: Path, draft: Path | None, prose: bool) -> None:
    notebook = with_stored_outputs(source) if prose else run_lab(source, without_hadoop=bool(draft))
    folder = draft or edition_folder()
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, folder / f"{source.parent.name}.ipynb")
    if draft:
        print_outputs(notebook)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", metavar="LAB", help="a number such as 03, or a file")
    parser.add_argument("--locale", choices=LOCALES, help="only this edition")
    parser.add_argument("--prose", action="store_true", help="run nothing, and keep the outputs")
    parser.add_argument(
        "--draft",
        type=Path,
        metavar="DIR",
        help="run one edition without Hadoop, print the outputs, and write to DIR",
    )
    options = parser.parse_args(argv)
    if options.draft and options.draft.resolve().is_relative_to(NOTEBOOKS.resolve()):
        parser.error("a draft has skipped cells, so it can't go to notebooks/")
    locales = [options.locale or ENGLISH] if options.locale or options.draft else LOCALES
    for source in sources(options.labs):
        for locale in locales:
            choose_locale(locale)
            print("Building", source.parent.name, locale, flush=True)
            try:
                build(source, options.draft, options.prose)
            except MrlabError as error:
                sys.exit(str(error))


if __name__ == "__main__":
    main()
