"""What a file's `__main__` block is for, read from its text.

A block that starts the job is run in every task. A driver, which submits the job with make_runner
or mrlab.run, is run in none: each task would submit the job again.
"""

import ast
import builtins
import symtable
from collections.abc import Iterable, Iterator

DRIVERS = {"make_runner", "run_job"}
OUR_DRIVERS = {"run", "iterate", "audit"}
CHANGERS = {"add", "append", "clear", "extend", "update"}


def runs_itself(tree: ast.Module) -> bool:
    """Whether the file starts a job, with run() or execute()."""
    nodes = _reached(tree)
    with_arguments = {n.func for n in nodes if isinstance(n, ast.Call) and (n.args or n.keywords)}
    starts = [
        node
        for node in nodes
        if isinstance(node, ast.Attribute)
        and node.attr in ("run", "execute")
        and node not in with_arguments
    ]
    if not (starts and driver_calls(tree)):
        return bool(starts)
    # A driver's runner has a run() too.
    callers = {ast.unparse(getattr(node.value, "func", node.value)) for node in starts}
    return bool(callers & _subclasses(tree)) or any(node.attr == "execute" for node in starts)


def _reached(tree: ast.Module) -> list[ast.AST]:
    """The file's own statements, and the functions that they name."""
    functions = {each.name: each for each in tree.body if isinstance(each, ast.FunctionDef)}
    definitions = ast.ClassDef | ast.FunctionDef
    nodes = list(_walk(each for each in tree.body if not isinstance(each, definitions)))
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in functions:
            nodes += ast.walk(functions.pop(node.id))
    return nodes


def driver_calls(tree: ast.Module) -> list[ast.Call]:
    """The calls that submit a job."""
    nodes = list(ast.walk(tree))
    ours = {f"mrlab.{name}" for name in OUR_DRIVERS}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module == "mrlab":
            ours |= {each.asname or each.name for each in node.names if each.name in OUR_DRIVERS}
    return [
        node
        for node in nodes
        if isinstance(node, ast.Call)
        and (getattr(node.func, "attr", "") in DRIVERS or ast.unparse(node.func) in ours)
    ]


def lost_setting(tree: ast.Module, source: str) -> ast.Name | None:
    """A variable that the job reads, and that a block which no task runs sets before it submits."""
    blocks = [each for each in tree.body if isinstance(each, ast.If) and _is_guard(each.test)]
    statements = [statement for block in blocks for statement in block.body]
    named = {node.id for node in _walk(statements) if isinstance(node, ast.Name)}
    functions = [f for f in tree.body if isinstance(f, ast.FunctionDef) and f.name in named]
    if not statements:
        return None
    table, drivers = symtable.symtable(source, "", "exec"), set(driver_calls(tree))
    read = _read_by(table, _subclasses(tree)) - set(vars(builtins))
    scopes = [(statements, read)]
    scopes += [(f.body, read & _globals(table, f.name)) for f in functions if f.name not in read]
    for body, names in scopes:
        submits = [node.lineno for node in drivers.intersection(_walk(body))]
        for name in _changed(body):
            if name.id in names and (not submits or name.lineno < max(submits)):
                return name
    return None


def _is_guard(test: ast.expr) -> bool:
    return any(isinstance(node, ast.Name) and node.id == "__name__" for node in ast.walk(test))


def _changed(body: list[ast.stmt]) -> Iterator[ast.Name]:
    """The variables that are assigned, or whose contents or attributes are."""
    nodes = list(_walk(body))
    private = set(_walk(node.target for node in nodes if isinstance(node, ast.comprehension)))
    for node in nodes:
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
        if is_stored or getattr(node, "attr", "") in CHANGERS:
            while isinstance(node, ast.Attribute | ast.Subscript):
                node = node.value
            # sys.path.append(...) is for the driver itself.
            if isinstance(node, ast.Name) and node not in private and node.id not in ("os", "sys"):
                yield node


def _read_by(table: symtable.SymbolTable, classes: set[str]) -> set[str]:
    """The classes, and the globals that their code reaches."""
    found, pending = set[str](), set(classes)
    while pending:
        found.add(name := pending.pop())
        pending |= _globals(table, name) - found
    return found


def _globals(table: symtable.SymbolTable, name: str) -> set[str]:
    """The globals that the class or function of this name uses."""
    scopes = [scope for scope in table.get_children() if scope.get_name() == name]
    for scope in scopes:
        scopes += scope.get_children()
    return {each.get_name() for scope in scopes for each in scope.get_symbols() if each.is_global()}


def _subclasses(tree: ast.Module) -> set[str]:
    return {each.name for each in tree.body if isinstance(each, ast.ClassDef) and each.bases}


def _walk(roots: Iterable[ast.AST]) -> Iterator[ast.AST]:
    return (node for root in roots for node in ast.walk(root))
