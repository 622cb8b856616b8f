"""Python's hash seed: whether it could reach a job's answer, and how to give each task its own."""

import ast
import builtins
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from mrlab.auditing.job_code import called, name_of
from mrlab.host.patching import swapped
from mrlab.task import executables
from mrlab.task.script import MODULE

SET_MAKERS = {"set", "frozenset", "read_stopwords"}
BLIND_FUNCTIONS = {"len", "sorted", "min", "max", "any", "all", "bool"}  # given no key=
BLIND_METHODS = {"add", "update", "discard", "remove", "clear", "issubset", "isdisjoint"}


@contextmanager
def own_hash(task: str) -> Iterator[None]:
    """A context in which hash() of a text is this task's own, as in a process on Hadoop."""
    real = hash

    def seeded(value: object) -> int:
        by_the_job = sys._getframe(1).f_globals.get("__name__") == MODULE
        return real((task, value) if by_the_job and _holds_text(value) else value)

    for_scripts = executables.ALIKE | {"PYTHONHASHSEED": str(zlib.crc32(task.encode()))}
    with swapped(builtins, "hash", seeded), swapped(executables, "ALIKE", for_scripts):
        yield


def _holds_text(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return any(map(_holds_text, value))
    return isinstance(value, str | bytes)


def may_depend_on_hash(nodes: list[ast.AST]) -> bool:
    """Whether the code names hash(), or uses a set in a way that could show its order."""
    if {"hash", "__hash__"} & set(map(name_of, nodes)):
        return True
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
    pending, followed = [node for node in nodes if _makes_set(node, parents)], set[str]()
    while pending:
        node = pending.pop()
        parent = parents[node]
        if isinstance(parent, ast.IfExp | ast.BinOp | ast.BoolOp):
            pending.append(parent)
        elif isinstance(parent, ast.Assign | ast.AnnAssign | ast.AugAssign):
            targets = parent.targets if isinstance(parent, ast.Assign) else [parent.target]
            names = set(map(name_of, targets))
            if "" in names:  # unpacked, or stored inside something
                return True
            pending += [use for use in nodes if _reads(use, names - followed)]
            followed |= names
        elif not _hides_order(node, parent):
            return True
    return False


def _makes_set(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> bool:
    if isinstance(node, ast.BinOp):  # a.keys() & b.keys()
        return bool({"keys", "items"} & {called(node.left), called(node.right)})
    if name_of(node) == "set":  # defaultdict(set) or set.union(...), but not set(...) or set[str]
        parent = parents[node]
        return not isinstance(parent, ast.Subscript) and getattr(parent, "func", None) is not node
    return isinstance(node, ast.Set | ast.SetComp) or called(node) in SET_MAKERS


def _reads(node: ast.AST, names: set[str]) -> bool:
    return name_of(node) in names and isinstance(getattr(node, "ctx", None), ast.Load)


def _hides_order(node: ast.AST, parent: ast.AST) -> bool:
    if isinstance(parent, ast.Call):
        blind = called(parent) in BLIND_FUNCTIONS | SET_MAKERS
        return blind and not parent.keywords and parent.args == [node]
    if isinstance(parent, ast.Attribute):
        return parent.attr in BLIND_METHODS
    return isinstance(parent, ast.Compare | ast.If | ast.UnaryOp)
