"""Tell a real change from a float's error that rounding has magnified.

A mean of 0.175 is rounded up or down by an error in its sixteenth digit, which depends on the
order of adding. A steadied job drops that error before it rounds, so it always rounds one way.
"""

import ast
from dataclasses import replace
from typing import Any

from mrlab.auditing.job_code import called
from mrlab.host.floats import without_noise
from mrlab.planning.plan import Step

ROUNDERS = {"round", "around", "format"}
STEADY = "__steady__"  # what `steady` is called in the job's code


def rounds(node: ast.AST) -> bool:
    """Whether the node is round(), or one of the ways to format a number."""
    if isinstance(node, ast.FormattedValue):
        return node.format_spec is not None
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Mod)
    return called(node) in ROUNDERS


def steady(value: Any) -> Any:
    """The value, with the last digits of each float dropped."""
    if isinstance(value, float):
        return type(value)(without_noise(value))
    if type(value) in (tuple, list):
        return type(value)(map(steady, value))
    if type(value) is dict:
        return {name: steady(item) for name, item in value.items()}
    return value


def steadied(step: Step) -> Step:
    """The step, with `steady` around all that its job and the job's own modules round."""
    program = step.program
    file = replace(program.file, source=_rewrite(program.file.source))
    modules = {
        name: _rewrite(data).encode()
        for name, data in program.side_files.items()
        if name.endswith(".py") and name.removesuffix(".py").partition("/")[0] in file.helpers
    }
    side_files = program.side_files | modules
    return replace(step, program=replace(program, file=file, side_files=side_files))


def _rewrite(source: str | bytes) -> str:
    tree = ast.parse(source)
    for node in list(filter(rounds, ast.walk(tree))):
        if isinstance(node, ast.Call):
            node.args = list(map(_wrap, node.args))
            for keyword in node.keywords:
                keyword.value = _wrap(keyword.value)
        elif isinstance(node, ast.BinOp):
            node.right = _wrap(node.right)
        elif isinstance(node, ast.FormattedValue):
            node.value = _wrap(node.value)
    tree.body.insert(_preamble(tree), ast.ImportFrom(__name__, [ast.alias("steady", STEADY)], 0))
    return ast.unparse(tree)


def _preamble(tree: ast.Module) -> int:
    """How many statements must stay first: the docstring, and imports from __future__."""
    futures = sum(getattr(statement, "module", "") == "__future__" for statement in tree.body)
    return futures + (ast.get_docstring(tree) is not None)


def _wrap(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Starred):
        return ast.Starred(_wrap(node.value), ast.Load())
    return ast.Call(ast.Name(STEADY, ast.Load()), [node], [])
