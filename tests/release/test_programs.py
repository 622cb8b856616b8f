"""A program that was written against a release finds every name, argument and flag."""

import json
import re

import pytest

from releases import python

pytestmark = pytest.mark.slow
SURFACE = """
import inspect, json, mrlab, mrlab.text

def parameters(thing):
    if not inspect.isroutine(thing) and not hasattr(thing, "__dataclass_fields__"):
        return []
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(thing).parameters.values()
    ]

modules = [mrlab, mrlab.charts, mrlab.exercises, mrlab.hadoop, mrlab.text]
owners = {module.__name__: (module, module.__all__) for module in modules}
result = mrlab.run("topn", mrlab.corpus("tiny"))
things = {"result": result, "step": result.steps[0], "trace": result.trace}
things |= {"audit": mrlab.audit("topn", mrlab.lines("a")), "compare": mrlab.compare(result, result)}
owners |= {k: (v, [n for n in dir(v) if not n.startswith("_")]) for k, v in things.items()}
print(json.dumps({
    f"{title}.{name}": parameters(getattr(owner, name))
    for title, (owner, names) in owners.items() for name in names
}))
"""


def takes_the_same_calls(old, new):
    """It may have gained defaults, and arguments that have them."""
    required = [p[:2] for p in old if p[2] is None]
    new = [[*p[:2], None] if p[:2] in required else p for p in new]
    by_place = [[p for p in each if p[1] != "KEYWORD_ONLY"] for each in (old, new)]
    return (
        by_place[1][: len(by_place[0])] == by_place[0]
        and all(parameter in new for parameter in old)
        and all(parameter[2] is not None for parameter in new if parameter not in old)
    )


def test_functions_classes_and_results(release):
    old, new = (json.loads(run("-c", SURFACE)) for run in (release.python, python))
    assert {"mrlab.run", "result.save", "mrlab.exercises.Case"} <= old.keys() <= new.keys()
    assert [name for name in old if not takes_the_same_calls(old[name], new[name])] == []


def test_commands_and_flags(release):
    commands = re.findall(r"(?m)^    (\w+) ", release.mrlab("--help"))
    assert "teach" in commands
    for command in commands:
        old, new = (run("-m", "mrlab", command, "--help") for run in (release.python, python))
        flags = [set(re.findall(r"--[a-z-]+", text)) for text in (old, new)]
        assert flags[0] <= flags[1], command
