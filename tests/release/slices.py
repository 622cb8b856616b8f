"""Which cells of a notebook bear on which, by the names and the files that they share."""

import ast
import re

FILE = r"\b(?:mr)?lab-?\d\d[\w-]*"  # how the labs name their files, in HDFS too
IN_A_FILE = r"%%(job|java|writefile|mapper|reducer)"


def names(source):
    """The names that a cell binds, those that it may change, and those that it reads."""
    files = set(re.findall(FILE, source))
    if re.match(IN_A_FILE, source):
        return set(re.findall(r"(?m)^class (\w+)", source)), files, files
    tree = ast.parse(re.sub(r"\A%%.*", "", source))
    bound, changed, read = set(), set(files), set(files)
    for statement in tree.body:
        is_definition = isinstance(statement, ast.FunctionDef | ast.ClassDef)
        stored = {statement.name} if is_definition else set()
        for node in ast.walk(statement):
            match node:
                case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)) if (
                    name not in bound
                ):
                    read.add(name)
                case ast.Name(name, ast.Store()) if not is_definition:
                    stored.add(name)
                case ast.alias(name, asname) if not is_definition:
                    stored.add(asname or name.split(".")[0])
                case ast.Subscript(ast.Name(name), _, ast.Store()) | ast.Call(
                    ast.Attribute(ast.Name(name), "append" | "update" | "write_text")
                ):
                    changed.add(name)
        # A loop's or a comprehension's variable may leave an earlier one in place.
        is_sure = is_definition or isinstance(statement, ast.Import | ast.ImportFrom)
        if isinstance(statement, ast.Assign):
            stored = {n.id for t in statement.targets for n in ast.walk(t) if hasattr(n, "id")}
            is_sure = True
        (bound if is_sure else changed).update(stored)
    return bound, changed, read


def with_causes_and_effects(sources, chosen):
    """The indexes `chosen`, those of the cells that follow from them, and all that these need."""
    makers, needs = {}, []
    for index, (bound, changed, read) in enumerate(map(names, sources)):
        needs.append({maker for name in read for maker in makers.get(name, [])})
        makers |= {name: [*makers.get(name, []), index] for name in changed}
        makers |= {name: [index] for name in bound}
    found = set(chosen)
    for index, needed in enumerate(needs):
        if needed & found:
            found.add(index)
    for index in reversed(range(len(sources))):
        if index in found:
            found |= needs[index]
    return sorted(found)
