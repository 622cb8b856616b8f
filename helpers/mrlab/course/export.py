"""Write a lab's visible cases as a new exercises.py, which students may read.

Nothing is cut out of the lecturer's file. The cases are written from their values, so the code and
the data files that made them stay behind. Only the code that a rule or a view uses is copied.
"""

import ast
import builtins
import dataclasses
import dis
import math
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator
from copy import deepcopy
from functools import partial
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

import mrlab.exercises
from mrlab.errors import InputError
from mrlab.exercises.answers import parse
from mrlab.exercises.catalogue import Lab
from mrlab.exercises.judge import with_expectation
from mrlab.exercises.lessons import read_text
from mrlab.exercises.model import BaseCase, Case, Exercise
from mrlab.messages import tr

SHORTEST_SECRET = 8  # characters. A shorter value may be in a rule by chance


class NotWritableError(Exception):
    """A value that can't be written as Python for another machine."""


def visible(lab: Lab, name: str, kept_back: bool) -> Exercise:
    """An exercise without its hidden cases. With `kept_back`, no case needs the solution."""
    exercise = lab.exercises.get(name) or lab.exercise(name)  # which says what is missing
    cell = lab.cells[name]
    cases = [with_expectation(case, cell) if kept_back else case for case in exercise.cases]
    return dataclasses.replace(exercise, cases=cases, hidden=())


def exported(lab: Lab, exercises: Collection[Exercise]) -> str:
    """The source of a module whose EXERCISES are these, each of which comes from `visible`."""
    writer, entries = ModuleWriter(lab), []
    for exercise in exercises:
        try:
            entries.append(f"    {writer.expression(exercise)},\n")
        except (NotWritableError, RecursionError) as error:
            raise InputError(
                tr(
                    "{name} can't be handed out, because a case, rule or view of it uses {thing}. "
                    "In exercises.py, turn that into text, numbers, lists or dicts.",
                    name=exercise.name,
                    thing=error,
                )
            ) from None
    code, data = "\n\n".join(writer.statements), "".join(entries)
    _refuse_hidden_cases(lab, code, data)
    _refuse_solutions(lab, code)
    return f"{code}\n\nEXERCISES = [\n{data}]\n"


def _refuse_hidden_cases(lab: Lab, code: str, data: str) -> None:
    """Stop if a rule reads a table that has a hidden case's input."""
    for exercise in lab.exercises.values():
        for case in exercise.hidden:
            for secret in _secrets(case):
                if len(secret) >= SHORTEST_SECRET and secret in code and secret not in data:
                    raise InputError(
                        tr(
                            "{name}: students would get the hidden case {about!r}, because a rule "
                            "or a view uses {secret}. Give that rule only what it needs.",
                            name=exercise.name,
                            about=case.about,
                            secret=secret[:80],
                        )
                    )


def _secrets(case: BaseCase) -> list[str]:
    """A case's name and the parts of its input, as they would stand in a module."""
    if isinstance(case, Case):
        texts = [case.input] if isinstance(case.input, str) else case.input.values()
        return [repr(case.about), *(repr(text)[1:-1] for text in texts)]
    return [repr(part) for part in (case.about, case.input, *case.input)]


def _refuse_solutions(lab: Lab, code: str) -> None:
    """Stop if a rule calls a copy of a function that a kept-back solution fills in."""
    copied = _bodies(ast.parse(code))
    for name, cell in lab.cells.items():
        if cell.written or name in lab.settings["solutions"]:
            continue
        if copied & (_bodies(parse(cell.solution)) - _bodies(parse(cell.starter))):
            raise InputError(
                tr(
                    "{name}: students would get its solution, because a rule or a view uses a "
                    "copy of it. Give the rule the values that it needs, in place of the code.",
                    name=name,
                )
            )


def _bodies(tree: ast.AST) -> set[str]:
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    return {"".join(map(ast.dump, _without_docstring(node.body))) for node in functions}


def _without_docstring(body: list[ast.stmt]) -> list[ast.stmt]:
    match body:
        case [ast.Expr(ast.Constant(str())), *rest]:
            return rest or [ast.Pass()]
    return body


class ModuleWriter:
    """Writes the values of a lab's exercises.py as Python, with the statements that they need."""

    def __init__(self, lab: Lab) -> None:
        self.lab, self.globals = lab, vars(lab.module)
        self.source = read_text(lab.definitions) if lab.definitions.is_file() else ""
        self.tree = ast.parse(self.source)
        self.statements: list[str] = []
        self.names: dict[str, Any] = {}  # what those statements define

    def expression(self, value: Any) -> str:
        kind = type(value)
        if kind is float and not math.isfinite(value):
            return f"{self.expression(float)}('{value}')"
        if value is None or value is ... or kind in (bool, int, float, str, bytes):
            return "..." if value is ... else repr(value)
        if kind is dict:
            pairs = (f"{self.expression(k)}: {self.expression(v)}" for k, v in value.items())
            return "{" + ", ".join(pairs) + "}"
        if kind is set and value:  # sorted, so that each handout has the same bytes
            return "{" + ", ".join(sorted(map(self.expression, value))) + "}"
        if kind in (list, tuple):
            items = ", ".join(map(self.expression, value))
            return f"[{items}]" if kind is list else f"({items}{',' * (len(value) == 1)})"
        if name := self._name_of(value):
            return name
        make, arguments, options = _constructor(value)
        words = [*map(self.expression, arguments)]
        words += [f"{name}={self.expression(option)}" for name, option in options.items()]
        return f"{self.expression(make)}({', '.join(words)})"

    def _name_of(self, value: Any) -> str | None:
        """The name of a function or a class, which is then defined or imported."""
        own = getattr(value, "__qualname__", None)
        if own is None:
            return None
        if self.globals.get(own) is value and self._definition(own):
            self._bind(own)
            return str(own)
        if known := [name for name, named in self.names.items() if named is value]:
            return known[0]
        if isinstance(value, FunctionType) and value.__globals__ is self.globals:
            return self._copy_inner(value)
        if getattr(builtins, own, None) is value and own not in self.globals:
            return str(own)
        for module in (mrlab.exercises, sys.modules.get(getattr(value, "__module__", ""))):
            if module and getattr(module, own, None) is value:
                name = self._new_name(own, value)
                self._import(module, ast.ImportFrom(module.__name__, [_alias(own, name)], 0))
                return name
        return None

    def _new_name(self, name: str, value: Any) -> str:
        while name in self.names or self.globals.get(name, value) is not value:
            name += "_"
        self.names[name] = value
        return name

    def _import(self, module: ModuleType, statement: ast.stmt) -> None:
        folders = Path(getattr(module, "__file__", None) or "/").resolve().parents[:2]
        if module.__name__ == "__main__" or self.lab.folder.resolve().parent in folders:
            raise NotWritableError(f"import {module.__name__}")  # students don't have that file
        self.statements.append(ast.unparse(statement))

    def _definition(self, name: str) -> ast.stmt | None:
        """The top-level `def` or `class` of this name."""
        kinds = ast.FunctionDef | ast.ClassDef
        found = [node for node in self.tree.body if isinstance(node, kinds) and node.name == name]
        return found[-1] if found else None

    def _bind(self, name: str) -> None:
        """Give a global variable of the lecturer's file its value, once."""
        if name in self.names or name not in self.globals or name == "__name__":
            return
        if name == "__file__":
            raise NotWritableError(name)
        value = self.globals[name]
        definition = self._definition(name)
        if definition and getattr(value, "__qualname__", None) == name:
            self.names[name] = value
            self._copy(definition)
        elif isinstance(value, ModuleType):
            self.names[name] = value
            self._import(value, ast.Import(self._aliases(name) or [_alias(value.__name__, name)]))
        else:
            written = self.expression(value)
            if name not in self.names:
                self.names[name] = value
                self.statements.append(f"{name} = {written}")

    def _aliases(self, name: str) -> list[ast.alias]:
        """The file's imports that bind a name. `import a.b` binds a, and loads a.b too."""
        imports = [node for node in self.tree.body if isinstance(node, ast.Import)]
        aliases = [alias for node in imports for alias in node.names]
        return [alias for alias in aliases if (alias.asname or alias.name.split(".")[0]) == name]

    def _copy(self, statement: ast.stmt) -> None:
        """Add a statement, after the names that it needs now and before those it needs later."""
        text = ast.unparse(ast.fix_missing_locations(Bare(self.source).visit(deepcopy(statement))))
        steps = list(_instructions(compile(text, "exercises.py", "exec")))
        for step in steps:
            if step.opname == "LOAD_NAME":
                self._bind(step.argval)
        self.statements.append(text)
        for step in steps:
            if step.opname == "LOAD_GLOBAL":
                self._bind(step.argval)

    def _copy_inner(self, function: FunctionType) -> str:
        """Copy a lambda or a nested function, inside one that gives it the variables it holds."""
        node, code = deepcopy(_node_of(function.__code__, self.tree)), function.__code__
        held = ", ".join(self.expression(cell.cell_contents) for cell in function.__closure__ or ())
        keywords = function.__kwdefaults__ or {}
        node.args.defaults = [ast.Name(self.expression(v)) for v in function.__defaults__ or ()]
        node.args.kw_defaults = [
            ast.Name(self.expression(keywords[each.arg])) if each.arg in keywords else None
            for each in node.args.kwonlyargs
        ]
        name = self._new_name(f"{function.__name__.strip('<>')}_{len(self.names)}", function)
        maker: Any = ast.parse(f"def {name}({', '.join(code.co_freevars)}): ...").body[0]
        if isinstance(node, ast.Lambda):
            maker.body = [ast.Return(node)]
        else:
            node.decorator_list = []  # this is the function that they were given
            maker.body = [node, ast.Return(ast.Name(node.name))]
        self._copy(maker)
        self.statements.append(f"{name} = {name}({held})")
        return name


def _alias(name: str, new_name: str) -> ast.alias:
    return ast.alias(name, None if new_name == name else new_name)


def _constructor(value: Any) -> tuple[Any, Any, dict[str, Any]]:
    """A function, with the arguments and the keywords for which it returns an equal value."""
    kind = type(value)
    if dataclasses.is_dataclass(kind):
        options = {
            field.name: getattr(value, field.name)
            for field in dataclasses.fields(value)
            if field.init and getattr(value, field.name) is not field.default
        }
        return kind, [], options
    match value:
        case partial():
            return kind, [value.func, *value.args], value.keywords
        case re.Pattern():
            return re.compile, [value.pattern, value.flags], {}
        case defaultdict():
            return kind, [value.default_factory, dict(value)], {}
        case dict():
            return kind, [dict(value)], {}
        case set() | frozenset():
            return kind, [set(value)] if value else [], {}
        case tuple():  # a named tuple
            return kind, value, {}
        case _ if kind.__name__ == "ndarray":
            return sys.modules["numpy"].array, [value.tolist(), value.dtype.str], {}
        case _ if kind.__module__ == "numpy":
            return kind, [value.item()], {}
        case PurePath() | FunctionType() | type():  # students' machines have no such file or name
            raise NotWritableError(repr(value)[:80])
    try:
        make, arguments = value.__reduce_ex__(4)
    except (TypeError, ValueError):
        raise NotWritableError(repr(value)[:80]) from None
    return make, arguments, {}


def _node_of(code: CodeType, tree: ast.Module) -> ast.FunctionDef | ast.Lambda:
    """The syntax of a function. One line may have several lambdas, so their columns decide."""
    last = max((line or 0, column or 0) for line, _, column, _ in code.co_positions())
    found: list[ast.FunctionDef | ast.Lambda] = []
    for node in ast.walk(tree):  # from the outside in
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            top = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            found += [node] * (top == code.co_firstlineno)
        elif isinstance(node, ast.Lambda) and code.co_name == "<lambda>":
            body = node.body
            end = (body.end_lineno or 0, body.end_col_offset or 0)
            found += [node] * ((body.lineno, body.col_offset) <= last < end)
    if not found:
        raise NotWritableError(code.co_qualname)
    return found[-1]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


class Bare(ast.NodeTransformer):
    """Takes docstrings and functions' annotations out of a syntax tree, which has no comments."""

    def __init__(self, source: str) -> None:
        self.source = source

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.JoinedStr():  # Python 3.12 would rewrite an f-string as 3.11 can't read it
                return ast.Name(f"({ast.get_source_segment(self.source, node)})")
            case ast.arg():
                node.annotation = None
            case ast.FunctionDef():
                node.body, node.returns = _without_docstring(node.body), None
            case ast.ClassDef():
                node.body = _without_docstring(node.body)
        return self.generic_visit(node)
