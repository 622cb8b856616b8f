"""A job of the library, as plain as a student would write it.

The text is cut, not regenerated from its syntax tree, so comments and layout stay.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

Edit = tuple[int, int, bytes]  # replace the bytes from here to there with these
Node = ast.stmt | ast.expr | ast.arg


def plain_job(source: str) -> str:
    """Without annotations, the imports that only they need, and the `__main__` guard."""
    bare = Text(source).edited(_annotations(Text(source)))
    bare = Text(bare).edited(_scaffolding(Text(bare)))
    bare = Text(bare).edited(_idle_imports(Text(bare), _names(source) - _names(bare)))
    bare = re.sub(r"\n{3,}(?=import |from )", "\n\n", bare)
    return re.sub(r"\n{4,}", "\n\n\n", bare).strip()


class Text:
    """Source whose nodes can be found by byte, which is how `ast` counts columns."""

    def __init__(self, source: str) -> None:
        self.data, self.tree = source.encode(), ast.parse(source)
        self._lines = [0, *accumulate(map(len, self.data.splitlines(keepends=True)))]

    def start(self, node: Node) -> int:
        return self._lines[node.lineno - 1] + node.col_offset

    def end(self, node: Node) -> int:
        return self._lines[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)

    def without(self, statement: ast.stmt) -> Edit:
        return self._lines[statement.lineno - 1], self._lines[statement.end_lineno or 0], b""

    def edited(self, edits: Iterable[Edit]) -> str:
        data = self.data
        for start, end, new in sorted(edits, reverse=True):
            data = data[:start] + new + data[end:]
        return data.decode()


def _annotations(text: Text) -> Iterator[Edit]:
    # In a dataclass or a named tuple, the annotation is what makes the field.
    classes = [node for node in ast.walk(text.tree) if isinstance(node, ast.ClassDef)]
    records = [c for c in classes if c.decorator_list or "NamedTuple" in map(ast.unparse, c.bases)]
    fields = [statement for record in records for statement in record.body]
    for node in ast.walk(text.tree):
        if isinstance(node, ast.arg) and node.annotation:
            start, end = text.start(node) + len(node.arg.encode()), text.end(node)
            has_default = text.data.startswith(b" = ", end)
            yield (start, end + 3, b"=") if has_default else (start, end, b"")
        elif isinstance(node, ast.FunctionDef) and node.returns:
            arrow = text.data.rindex(b" ->", 0, text.start(node.returns))
            yield arrow, text.data.index(b":", text.end(node.returns)), b""
        elif isinstance(node, ast.AnnAssign) and node not in fields:
            cut = text.end(node.target), text.end(node.annotation), b""
            yield cut if node.value else text.without(node)


def _scaffolding(text: Text) -> Iterator[Edit]:
    for node in text.tree.body:
        if ast.unparse(node).startswith(("from __future__", "if TYPE_CHECKING", "if __name__ ==")):
            yield text.without(node)


def _idle_imports(text: Text, idle: set[str]) -> Iterator[Edit]:
    for node in text.tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            used = [alias for alias in node.names if (alias.asname or alias.name) not in idle]
            if not used:
                yield text.without(node)
            elif used != node.names:
                node.names = used
                yield text.start(node), text.end(node), ast.unparse(node).encode()


def _names(source: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
