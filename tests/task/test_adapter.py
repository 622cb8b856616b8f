"""Only task/adapter uses mrjob's private names, so only it needs care when mrjob changes."""

import ast
import re
from functools import cache
from pathlib import Path

import mrjob
import pytest

import mrlab

LIBRARY = Path(mrlab.__file__).parent
ADAPTER = LIBRARY / "task" / "adapter"


@cache
def private_names():
    """Those that mrjob defines or assigns."""
    source = "".join(file.read_text("utf-8") for file in Path(mrjob.__file__).parent.glob("*.py"))
    pattern = r"(?:def|class) (_[A-Za-z]\w*)|\b(_[A-Za-z]\w*) = "
    return set(map("".join, re.findall(pattern, source)))


def first_name(node):
    return ast.unparse(node).partition(".")[0]


def private_names_used(source):
    """Imported, written as a string, read from another object, or used in a subclass of mrjob's."""
    if private_names().isdisjoint(re.findall(r"\b_\w+", source)):
        return set()
    nodes = list(ast.walk(ast.parse(source)))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    theirs = [
        each for each in imports if re.match(r"mrjob|mrlab\.task\.adapter", each.module or "")
    ]
    names = {alias.name for each in theirs for alias in each.names}
    bases = {alias.asname or alias.name for each in theirs for alias in each.names} | {"mrjob"}
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            names.add(node.value)
        elif isinstance(node, ast.Attribute) and f"self.{node.attr}" not in source:
            names.add(node.attr)
        elif isinstance(node, ast.ClassDef) and bases & set(map(first_name, node.bases)):
            bases.add(node.name)
            names.update(re.findall(r"\w+", ast.unparse(node)))
    return names & private_names()


def test_no_other_file_uses_one():
    files = [file for file in LIBRARY.rglob("*.py") if ADAPTER not in file.parents]
    used = {file: private_names_used(file.read_text("utf-8")) for file in files}
    assert len(files) > 100 and {file: names for file, names in used.items() if names} == {}


@pytest.mark.parametrize(
    "source",
    [
        "from mrjob.options import _parse_raw_args",
        "job._cl_args",
        "setattr(mrjob.job, '_add_job_args', None)",
        "from mrjob.protocol import JSONProtocol as P\nclass A(P):\n def _dumps(self): pass",
        "import mrjob.hadoop\nclass A(mrjob.hadoop.HadoopJobRunner): pass\n"
        "class B(A):\n def f(self): return self._opts",
    ],
)
def test_each_kind_of_use_is_found(source):
    assert len(private_names_used(source)) == 1
