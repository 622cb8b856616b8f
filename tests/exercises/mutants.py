"""Mutants of a solution: copies with one small change, made by rule, in the lines to be written."""

import ast
from typing import NamedTuple

from exercises.mutations import changed, heading, is_strict_flag, variants
from mrlab.exercises.answers import code_of

MOST_TURNS = 1000


class Mutant(NamedTuple):
    change: str  # "function: before → after"
    code: str


def mutants(cell):
    """Every mutant of an answer cell. The same cell gives the same list."""
    source = code_of(cell.text)
    tree, written = ast.parse(source), solution_lines(source)
    found = {ast.unparse(tree): None}
    for node, parents in walk(tree):
        if getattr(node, "lineno", None) in written and not is_strict_flag(parents[0]):
            for new in variants(node, parents):
                code, change = with_change(node, parents, new)
                found.setdefault(bounded(code), change)
    first_line = cell.text.removesuffix(source)
    return [Mutant(change, first_line + code) for code, change in found.items() if change]


def solution_lines(source):
    marks = [n for n, line in enumerate(source.split("\n"), 1) if line.endswith(" SOLUTION")]
    return {
        n for begin, end in zip(marks[::2], marks[1::2], strict=True) for n in range(begin, end)
    }


def walk(node, parents=()):
    """Each node with its ancestors, the nearest first."""
    yield node, parents
    for child in ast.iter_child_nodes(node):
        yield from walk(child, (node, *parents))


def with_change(old, parents, new):
    """The code with `new` in the place of `old`, and that change in words."""
    copies = [new]
    for child, parent in zip((old, *parents), parents, strict=False):
        copies.append(with_child(parent, child, copies[-1]))
    # A name or a number says little alone, so it is shown in its surroundings.
    small = isinstance(old, ast.Name | ast.Constant) and not isinstance(parents[0], ast.Dict)
    before, after = (parents[0], copies[1]) if small else (old, new)
    function = next((p.name for p in parents if isinstance(p, ast.FunctionDef)), "top")
    change = f"{function}: {heading(before)} → {heading(after)}"
    return ast.unparse(copies[-1]), change


def with_child(parent, old, new):
    """A copy of one node, which shares its other children."""

    def swap(value):
        return [*map(swap, value)] if isinstance(value, list) else new if value is old else value

    return changed(parent, **{name: swap(value) for name, value in ast.iter_fields(parent)})


def bounded(code):
    return ast.unparse(Bounded().visit(ast.parse(code))) if "while " in code else code


class Bounded(ast.NodeTransformer):
    """A mutant's endless loop ends at once in an error, and not at the check's time limit."""

    def visit_While(self, node):
        (loop,) = ast.parse(
            f"for _turn in range({MOST_TURNS}):\n"
            f"    if not ({ast.unparse(node.test)}): break\n"
            "else: raise TimeoutError"
        ).body
        loop.body += node.body
        return loop
