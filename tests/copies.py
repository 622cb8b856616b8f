"""What a student does to the notebooks of a copy, for the tests of `mrlab update`."""

import json
from uuid import uuid4


def text(cell):
    return "".join(cell["source"])


def read(path):
    return json.loads(path.read_bytes())["cells"]


def texts(path):
    return [text(cell) for cell in read(path)]


def write(path, cells):
    notebook = json.loads(path.read_bytes()) | {"cells": cells}
    path.write_text(json.dumps(notebook), encoding="utf-8")


def added(source, kind="code"):
    """A new cell, as JupyterLab makes it. One of code has been run."""
    cell = {"cell_type": kind, "id": str(uuid4()), "metadata": {}, "source": source}
    return run(cell) if kind == "code" else cell


def run(cell):
    cell["execution_count"] = 7
    cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "my output"}]
    return cell


def snapshot(folder):
    """Every file and its bytes, but for the backups."""
    files = (p for p in folder.rglob("*") if p.is_file() and "mrlab-backups" not in p.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def stamps(folder):
    """What changes if anything at all is written in a folder."""
    return {path: (path.stat().st_mtime_ns, path.stat().st_ino) for path in folder.rglob("*")}
