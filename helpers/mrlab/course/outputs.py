"""The outputs that our built notebooks store, for a lab whose code is the same."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from mrlab.exercises.catalogue import Lab, installed_lab
from mrlab.host.folders import bundled
from mrlab.messages import ENGLISH, current_locale


def edition_folder() -> Path:
    """Where our built notebooks in the user's language are."""
    locale = current_locale()
    return bundled("notebooks") / ("" if locale == ENGLISH else locale)


def _as_node(data: bytes) -> Any:
    import nbformat  # it takes seconds to load

    return nbformat.v4.reads(data.decode())


def with_stored_outputs(lab: Lab, notebook: Any, read: Callable[[bytes], Any] = _as_node) -> bool:
    """Put our outputs on the code cells, up to the first that differs. Returns whether none did.

    The notebook is nbformat's object or, with `read=json.loads`, plain JSON.
    """
    file, ours = edition_folder() / f"{lab.name}.ipynb", installed_lab(lab.number)
    if not (ours and file.is_file()):
        return False
    new, old = _code_cells(notebook), _code_cells(read(file.read_bytes()))
    changed = _changed_files(lab, ours)
    for cell, ran in zip(new, old, strict=False):
        source = "".join(cell["source"])
        if source != "".join(ran["source"]) or any(name in source for name in changed):
            return False
        cell["outputs"], cell["execution_count"] = ran["outputs"], ran["execution_count"]
        describe_pictures(cell)
    return len(new) <= len(old)


def _code_cells(notebook: Any) -> list[Any]:
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def _changed_files(lab: Lab, ours: Lab) -> list[str]:
    """The names of our lab's files that this lab lacks, or has with other contents."""
    theirs = lab.files
    return [
        path.name
        for name, path in ours.files.items()
        if name not in theirs or theirs[name].read_bytes() != path.read_bytes()
    ]


def describe_pictures(cell: Any) -> None:
    """Copy a cell's alternative text to its pictures, where JupyterLab and nbconvert read it."""
    for output in cell["outputs"]:
        if "image/png" in output.get("data", {}) and "alt" in cell["metadata"]:
            output["metadata"].setdefault("image/png", {})["alt"] = cell["metadata"]["alt"]
