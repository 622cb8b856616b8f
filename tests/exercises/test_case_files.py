"""Lecturers copy our exercises.py files, so those use only what the manual promises."""

import ast
import re
import sys
from pathlib import Path

import pytest

import mrlab
from mrlab import exercises

ROOT = Path(__file__).parents[2]
FILES = sorted(
    [*ROOT.glob("notebooks/source/*/exercises.py"), *ROOT.glob("tests/*/*/exercises.py")]
)
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/**/*.md"))


def undocumented(source):
    """What the source imports or reaches that a release may change."""
    found = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.ImportFrom(module="mrlab.exercises"):
                found += [each.name for each in node.names if each.name not in exercises.__all__]
            case ast.ImportFrom():
                found += [node.module] * (not is_standard(node.module))
            case ast.Import():
                found += [each.name for each in node.names if not is_standard(each.name)]
            case ast.Attribute() if node.attr.startswith("_"):
                found.append(node.attr)
    return found


def is_standard(module):
    return module.partition(".")[0] in sys.stdlib_module_names


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.parent.name)
def test_a_labs_cases_use_only_public_names(file):
    assert undocumented(file.read_text(encoding="utf-8")) == []


def test_a_reach_into_the_library_is_found():
    source = "import json, mrlab\nfrom mrlab.result import finished\n"
    source += "from mrlab.exercises import Case, judge\nresult._job"
    assert undocumented(source) == ["mrlab", "mrlab.result", "judge", "_job"]


def test_the_manual_has_every_public_name_that_a_rule_can_reach():
    result = mrlab.run("wordcount", mrlab.lines("a"))
    attributes = {f".{name}" for name in dir(result) + dir(result.steps[0]) if name[0] != "_"}
    code = " ".join(re.findall("`[^`\n]+`", MANUAL))
    names = [*exercises.__all__, *attributes]
    assert [name for name in names if not re.search(rf"{re.escape(name)}\b", code)] == []
