"""Run a lab's cells in a kernel, and keep only outputs that read the same on every machine."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from mrlab.course.editions import student_edition
from mrlab.course.handout import make_handout
from mrlab.course.outputs import describe_pictures
from mrlab.errors import HadoopUnavailableError, MrlabError
from mrlab.exercises.catalogue import Lab
from mrlab.hadoop.targets import require_hadoop
from mrlab.host.folders import bundled, cache_folder
from mrlab.language import in_locale
from mrlab.messages import current_locale, tr
from mrlab.spark import SparkUnavailableError, require_spark

WIDGET = "application/vnd.jupyter.widget-view+json"
COLOUR = re.compile(r"\x1b\[[\d;]*m")
SCRATCH = "mrlab-run-"
UNREPEATABLE = rf"\bat 0x[0-9a-f]{{6,}}|Wall time: |per loop \(mean|ipykernel_\d+|{SCRATCH}"
CELL_SECONDS = 900
RunCell = Callable[[NotebookNode], NotebookNode]


class BuildError(MrlabError):
    """A lab can't be stored as it ran."""


@contextmanager
def kernel(folder: Path, *, without_java: bool) -> Iterator[RunCell]:
    """A function that runs a cell in a new kernel, and returns a copy of it with its outputs."""
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    unset = {"MRLAB_LABS": "", "MRLAB_LOCALE": ""}  # a handout needs no set-up
    environment = os.environ | unset | {"MRLAB_PROGRESS": "0", "PATH": path}
    if without_java:
        environment |= {"MRLAB_HADOOP": "", "MRLAB_JAVA": str(folder / "no-java")}
    # With no folders to search, "python3" is this interpreter, whatever kernels the user has.
    specs = KernelSpecManager(kernel_dirs=[])
    client = NotebookClient(
        new_notebook(cells=[new_code_cell()]),
        AsyncKernelManager(kernel_spec_manager=specs, transport_encryption="auto"),
        allow_errors=True,
        coalesce_streams=True,
        record_timing=False,
        store_widget_state=False,
        timeout=CELL_SECONDS,
    )
    with client.setup_kernel(cwd=folder, env=environment, cleanup_kc=True):
        yield lambda cell: client.execute_cell(deepcopy(cell), 0)


@contextmanager
def scratch_handout(lab: Lab, locale: str) -> Iterator[Path]:
    """A temporary handout of one lab. Its path has a space and Chinese, as a student's may."""
    with TemporaryDirectory(prefix=SCRATCH, ignore_cleanup_errors=True) as scratch:
        with in_locale(locale):
            make_handout([lab], folder := Path(scratch, "我的 labs"))
        yield folder


def run_lab(lab: Lab, *, without_java: bool = False) -> NotebookNode:
    """The students' edition with the outputs to store. Raises BuildError if one is unfit."""
    notebook = student_edition(lab)
    if not without_java and (missing := missing_engines(notebook.cells)):
        magic, reason = missing.popitem()
        raise BuildError(
            f"{lab.name}: its %%{magic} cells would be skipped. "
            f"Build where they run, or use --draft.\n{reason}"
        )
    with (
        scratch_handout(lab, current_locale()) as folder,
        kernel(folder, without_java=without_java) as run,
    ):
        for cell in code_cells(notebook):
            cell.update(run(cell))
            tidy(cell)
            if not (without_java and engine_of(cell)) and (problem := fault(cell)):
                raise BuildError(f"{lab.name}: {problem}\n{cell.source}")
    return notebook


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def engine_of(cell: NotebookNode) -> str | None:
    """The magic of a cell that is skipped where its engine can't run."""
    found = re.match(r"\s*%%(hadoop|pyspark)\b", cell.source)
    return found[1] if found and cell.cell_type == "code" else None


def missing_engines(cells: Iterable[NotebookNode]) -> dict[str, str]:
    """The magics among these cells that can't run on this machine, each with the reason."""
    wanted, missing = set(map(engine_of, cells)), {}
    for magic, require in {"hadoop": require_hadoop, "pyspark": require_spark}.items():
        try:
            if magic in wanted:
                require()
        except (HadoopUnavailableError, SparkUnavailableError) as reason:
            missing[magic] = str(reason)
    return missing


def tidy(cell: NotebookNode) -> None:
    """Take out of a cell's outputs what makes no sense without this kernel and this machine."""
    describe_pictures(cell)
    for output in cell.outputs:
        output.get("data", {}).pop(WIDGET, None)  # without its kernel it says "model not found"
        if output.output_type == "error":  # a library's frames name its files by their paths
            frames = output.traceback
            output.traceback = [f for f in frames if not re.match("File [~/]", COLOUR.sub("", f))]


def error_of(cell: NotebookNode) -> NotebookNode | None:
    return next((output for output in cell.outputs if output.output_type == "error"), None)


def surprise(cell: NotebookNode) -> str | None:
    """The error that a cell raised but should not have, or a remark that it should have."""
    error, is_wanted = error_of(cell), "raises-exception" in cell.metadata.get("tags", [])
    if is_wanted:
        return None if error else tr("This cell is tagged raises-exception, but raised nothing.")
    return f"{error.ename}: {error.evalue}" if error else None


def fault(cell: NotebookNode) -> str | None:
    """Why a cell that has run must not be stored."""
    if problem := surprise(cell):
        return problem
    text = "\n".join(text_of(output, every_form=True) for output in cell.outputs)
    places = [sys.prefix, Path.home(), cache_folder(), bundled("notebooks").parent]
    # A path starts a word: HDFS's /user/NAME may end like the home folder, but is not it.
    local = "|".join(rf"(?<!\w){re.escape(f'{place}{os.sep}')}" for place in places)
    if found := re.search(rf"(?:{local}|{UNREPEATABLE})\S*", text):
        return f"This cell shows {found[0]!r}, which differs between runs or machines."
    return None


def text_of(output: NotebookNode, *, every_form: bool = False) -> str:
    """What an output says, as plain text or in every form that is text."""
    if output.output_type == "stream":
        return str(output.text)
    if output.output_type == "error":
        return COLOUR.sub("", "\n".join([output.evalue] * every_form + output.traceback))
    if every_form:
        return "\n".join(data for kind, data in output.data.items() if kind.startswith("text/"))
    return str(output.data.get("text/plain", ""))
