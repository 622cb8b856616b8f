"""Write one edition's pages to a folder for Sphinx. What is not written cannot reach the site."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from bs4 import BeautifulSoup

from lab_tables import with_tables
from mrlab.course.editions import student_edition
from mrlab.course.handout import make_handout
from mrlab.course.outputs import with_stored_outputs
from mrlab.exercises.catalogue import Lab, course_labs
from mrlab.messages import current_locale
from website.frame import HANDOUT
from website.pages import HOME, READERS, Page, edition
from website.words import say


def gather(root: Path, course: Path | None, target: Path, downloads: Path) -> None:
    """Write Sphinx's sources to `target`, and the files that a reader can save to `downloads`."""
    pages, labs = edition(root, course, current_locale()), course_labs(course)
    shutil.copytree(root / "docs" / "images", target / "docs" / "images")
    for page in pages.values():
        (target / page.name).parent.mkdir(exist_ok=True)
        if not page.is_lab:
            text = with_tables((root / page.file).read_text(encoding="utf-8"), labs)
            text += _navigation(list(pages.values())) if page.name == HOME else ""
            (target / f"{page.name}.md").write_text(text, encoding="utf-8")
    downloads.mkdir(parents=True)
    if course:  # its checks are not in the package, so a notebook is of no use alone
        _write_handout(labs, downloads / HANDOUT)
    for lab in labs:
        notebook = _with_outputs(lab)
        if not course:
            _write(notebook, downloads / f"{lab.name}.ipynb")
        _write(_for_readers(notebook), target / "notebooks" / f"{lab.name}.ipynb")


def _with_outputs(lab: Lab) -> nbformat.NotebookNode:
    """The students' edition, with our stored outputs if its code is ours, or else after a run."""
    notebook = student_edition(lab)
    if with_stored_outputs(lab, notebook) or all(c.cell_type != "code" for c in notebook.cells):
        return notebook
    from mrlab.course.execution import missing_engines
    from stored_outputs import run_lab

    missing = missing_engines(notebook.cells)
    print("Running", lab.name, flush=True)
    for magic, reason in missing.items():
        print(f"Its page will show the %%{magic} cells as skipped. {reason}")
    return run_lab(lab, without_java=bool(missing))


def _write(notebook: nbformat.NotebookNode, file: Path) -> None:
    file.write_bytes(f"{nbformat.v4.writes(notebook)}\n".encode())


def _write_handout(labs: list[Lab], file: Path) -> None:
    with TemporaryDirectory() as scratch:
        make_handout(labs, Path(scratch, file.stem))
        shutil.make_archive(str(file.with_suffix("")), "zip", scratch)


def _navigation(pages: list[Page]) -> str:
    captions = [say("For students"), say("For lecturers"), say("For contributors")]
    groups = {say("Labs"): "notebooks/"}
    groups |= {caption: f"docs/{part}/" for caption, part in zip(captions, READERS, strict=True)}
    return "".join(
        _contents(caption, [page for page in pages if page.name.startswith(start)])
        for caption, start in groups.items()
    )


def _contents(caption: str, pages: list[Page]) -> str:
    names = "\n".join(page.name for page in pages)
    overview = say("Overview")  # the title of a part's index would repeat the caption
    names = re.sub(rf"(?m)^.*/{HOME}$", rf"{overview} <\g<0>>", names)
    return f"\n\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{names}\n```\n"


def _for_readers(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    for cell in notebook.cells:
        if "alt" in cell.metadata:
            cell.metadata["mystnb"] = {"image": {"alt": cell.metadata.alt}}
        for output in cell.get("outputs", []):
            if "text/html" in output.get("data", {}):
                output.data["text/html"] = _without_live_parts(output.data["text/html"])
    return notebook


def _without_live_parts(html: str) -> str:
    """An output less the links to a running cluster's pages, and the styles that show them."""
    output = BeautifulSoup(html, "html.parser")
    for part in output.select("style, .mrlab-live"):
        part.extract()
    return str(output)
