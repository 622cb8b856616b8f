"""Run a lab, and keep only outputs that read the same on every machine."""

import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from mrlab.course.editions import METADATA, student_edition
from mrlab.errors import HadoopUnavailableError, MrlabError
from mrlab.hadoop.targets import require_hadoop
from mrlab.host.folders import bundled, cache_folder
from mrlab.spark import SparkUnavailableError, require_spark

WIDGET = "application/vnd.jupyter.widget-view+json"
COLOUR = re.compile(r"\x1b\[[\d;]*m")
UNREPEATABLE = r"\bat 0x[0-9a-f]{6,}|Wall time: |per loop \(mean|ipykernel_\d+"


class BuildError(MrlabError):
    """A lab can't be stored as it ran."""


def run_lab(source: Path, *, without_hadoop: bool = False) -> NotebookNode:
    """The practice edition with its outputs, run by this interpreter in a scratch folder."""
    notebook = student_edition(source)
    if not without_hadoop:
        _insist_on_engines(source, notebook)
    with TemporaryDirectory(prefix="mrlab-build-") as scratch:
        environment = _environment(source)
        if without_hadoop:
            environment.pop("MRLAB_HADOOP", None)
            environment["MRLAB_JAVA"] = str(Path(scratch, "no-java"))
        try:
            _client(notebook).execute(cwd=scratch, env=environment, cleanup_kc=True)
        except CellExecutionError as error:
            raise BuildError(f"{source.parent.name}: {COLOUR.sub('', str(error))}") from None
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            tidy(cell)
            is_skipped = without_hadoop and engine_of(cell)
            if not is_skipped and (problem := fault(cell, scratch)):
                raise BuildError(f"{source.parent.name}: {problem}\n{cell.source}")
    return notebook


def engine_of(cell: NotebookNode) -> str | None:
    """The magic of a cell that is skipped where its engine can't run."""
    found = re.match(r"\s*%%(hadoop|pyspark)\b", cell.source)
    return found[1] if found and cell.cell_type == "code" else None


def _insist_on_engines(source: Path, notebook: NotebookNode) -> None:
    for magic, require in {"hadoop": require_hadoop, "pyspark": require_spark}.items():
        try:
            if magic in map(engine_of, notebook.cells):
                require()
        except (HadoopUnavailableError, SparkUnavailableError) as reason:
            raise BuildError(
                f"{source.parent.name}: its %%{magic} cells would be skipped. "
                f"Build where they run, or use --draft.\n{reason}"
            ) from None


def _environment(source: Path) -> dict[str, str]:
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    labs = str(source.parents[1].absolute())
    return os.environ | {"MRLAB_PROGRESS": "0", "MRLAB_LABS": labs, "PATH": path}


def _client(notebook: NotebookNode) -> NotebookClient:
    # With no folders to search, "python3" is this interpreter, whatever kernels the user has.
    specs = KernelSpecManager(kernel_dirs=[])
    kernel = AsyncKernelManager(kernel_spec_manager=specs, transport_encryption="auto")
    return NotebookClient(
        notebook, kernel, record_timing=False, coalesce_streams=True, store_widget_state=False
    )


def describe_pictures(cell: NotebookNode) -> None:
    """JupyterLab and nbconvert take a picture's alternative text from its output."""
    for output in cell.outputs:
        if "image/png" in output.get("data", {}) and "alt" in cell.metadata:
            output.metadata.setdefault("image/png", {})["alt"] = cell.metadata.alt


def tidy(cell: NotebookNode) -> None:
    describe_pictures(cell)
    for output in cell.outputs:
        output.get("data", {}).pop(WIDGET, None)  # without its kernel it says "model not found"
        if output.output_type == "error":  # a library's frames name its files by their paths
            frames = output.traceback
            output.traceback = [f for f in frames if not re.match("File [~/]", COLOUR.sub("", f))]


def fault(cell: NotebookNode, scratch: str) -> str | None:
    """Why a cell that has run must not be stored."""
    text = "\n".join(text_of(output, every_form=True) for output in cell.outputs)
    raised = any(output.output_type == "error" for output in cell.outputs)
    if "raises-exception" in cell.metadata.get("tags", []) and not raised:
        return "This cell is tagged raises-exception, but raised nothing."
    places = [sys.prefix, Path.home(), cache_folder(), bundled("notebooks").parent]
    paths = [Path(scratch).name, *(f"{place}{os.sep}" for place in places)]
    # A path starts a word: HDFS's /user/NAME may end like the home folder, but is not it.
    local = "|".join(rf"(?<!\w){re.escape(path)}" for path in paths)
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
