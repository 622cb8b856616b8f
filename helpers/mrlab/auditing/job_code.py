"""What a job's source suggests. That chooses reruns and names causes: only a rerun finds fault."""

import ast
import linecache
import random
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from mrjob.compat import translate_jobconf

from mrlab.messages import tr
from mrlab.planning import options
from mrlab.planning.jobfile import imported
from mrlab.planning.phases import Phase
from mrlab.planning.plan import Step
from mrlab.planning.request import Request

HOOKS = ("mapper", "mapper_final", "reducer", "reducer_final")
# The audit seeds the `random` module for each task. It has no hold on these.
CLOCKS_AND_DICE = {
    *("time", "time_ns", "perf_counter", "monotonic", "now", "utcnow", "today", "ctime"),
    *("uuid1", "uuid4", "urandom", "SystemRandom", "getpid", "id", "getcwd", "mkstemp"),
}
SEEDERS = {"seed", "Random", "default_rng", "RandomState"}
DRAWS = {*random.__all__, "integers", "normal", "rand"} - SEEDERS
SORTERS = {"sorted", "sort", "most_common", "nlargest", "nsmallest", "heappop"}
KEEPS_BEST = {"nlargest", "nsmallest", "heappop", "heappushpop", "heapreplace", "most_common"}


class CodeLine(NamedTuple):
    """A line of the job's code, as a report quotes it."""

    file: str
    number: int
    code: str

    def __str__(self) -> str:
        return tr(
            "{file}, line {number}: {code}", file=self.file, number=self.number, code=self.code
        )


def called(node: ast.AST) -> str:
    """The last name of what a call calls: `heapq.nlargest(...)` gives "nlargest"."""
    return name_of(node.func) if isinstance(node, ast.Call) else ""


def name_of(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


class JobCode:
    """The syntax of the job's file, of the modules beside it, and of its commands' scripts."""

    def __init__(self, steps: list[Step], request: Request) -> None:
        file = steps[0].program.file
        commands = [each for step in steps for each in step.commands.values()]
        self.words = [word for each in commands for word in each.words]
        scripts = list(_scripts(self.words, steps[0].program.side_files)) if commands else []
        trees = [ast.parse(file.source), *map(ast.parse, file.helpers_sources()), *scripts]
        self.texts, self.scripts_texts = _texts(trees), _texts(scripts)
        self.nodes = [node for tree in trees for node in ast.walk(tree)]
        self.imports = {name for tree in trees for name in imported(tree)}
        with file.blamed(), file.loaded() as module:
            job = options.parse(getattr(module, file.class_name), request.args)
            self._hooks = [
                {hook: getattr(step[hook], "__name__", "") for hook in HOOKS}
                for step in job.steps()
            ]
            self._combiners = [getattr(step["combiner"], "__code__", None) for step in job.steps()]
            layers = [job.jobconf(), job.options.jobconf, request.jobconf]
        self.free = [step.index for step in steps if _leaves_reducers_open(step, layers)]

    def is_erratic(self) -> bool:
        """Whether it may differ from run to run, even with the `random` module seeded."""
        numpy_dice = "numpy" in self.imports and "random" in map(name_of, self.nodes)
        unseeded = any(not _is_seeded(call) for call in self._seeders())
        clock = CLOCKS_AND_DICE & set(map(called, self.nodes))
        elsewhere = self.words and self._draws()  # in a process that the audit can't seed
        return bool(numpy_dice or unseeded or clock or elsewhere or "secrets" in self.imports)

    def uses_chance(self) -> bool:
        return self._draws() or self.is_erratic()

    def _draws(self) -> bool:
        return "random" in self.imports and bool(DRAWS & set(map(name_of, self.nodes)))

    def seeds_each_task(self) -> bool:
        """Whether it seeds at the top of the file or in a hook, where it has no record."""
        per_record = {
            inner
            for node in self.nodes
            if isinstance(node, ast.FunctionDef) and node.name != "__init__"
            if any(argument.arg != "self" for argument in node.args.args)
            for inner in ast.walk(node)
        }
        return any(_is_seeded(call) and call not in per_record for call in self._seeders())

    def draws(self, step: int, phase: Phase) -> bool:
        """Whether this phase, or a later step, draws random numbers."""
        places = [(step, phase), (step, f"{phase}_final")]
        places += [(n, hook) for n in range(step + 1, len(self._hooks)) for hook in HOOKS]
        return any(DRAWS & set(map(called, self._code(*place))) for place in places)

    def read_later(self, variables: list[str]) -> list[str]:
        """Those of the variables that a reducer or a later step names, or else all of them."""
        later = [(n, hook) for n in range(len(self._hooks)) for hook in HOOKS]
        code = [self._code(n, hook) for n, hook in later if n or hook.startswith("reducer")]
        names = {name_of(node) for nodes in code for node in nodes}
        return [each for each in variables if each.removeprefix("self.") in names] or variables

    def sorts_at_the_end(self, step: int) -> bool:
        return bool(SORTERS & set(map(called, self._code(step, "reducer_final"))))

    def prunes(self, step: int) -> bool:
        """Whether the mapper holds its records back, and sends on only the best or the big ones."""
        mapper, final = self._code(step, "mapper"), self._code(step, "mapper_final")
        return bool(final) and (any(map(_keeps_best, mapper + final)) or any(map(_cuts, final)))

    def wrong_return(self, step: int, crashed: CodeLine | None) -> CodeLine | None:
        """Where the combiner returns what it should yield. It may return a list of pairs."""
        code = self._combiners[step]
        function = next((node for node in self.nodes if code and _defines(node, code)), None)
        if not (code and function):
            return None
        nodes = list(_own_nodes(function))
        yields = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes)
        for node in nodes:
            if isinstance(node, ast.Return) and node.value and ast.unparse(node.value) != "None":
                text = linecache.getline(code.co_filename, node.lineno).strip()
                line = CodeLine(Path(code.co_filename).name, node.lineno, text)
                failed_here = line == crashed and not _is_list(node.value)
                if yields or failed_here or _is_one_pair(node.value):
                    return line
        return None

    def _code(self, step: int, hook: str) -> list[ast.AST]:
        """The nodes of a step's function, and of the functions that it calls."""
        functions = [node for node in self.nodes if isinstance(node, ast.FunctionDef)]
        names, nodes = {self._hooks[step][hook]}, list[ast.AST]()
        while reached := [function for function in functions if function.name in names]:
            functions = [function for function in functions if function not in reached]
            nodes += [node for function in reached for node in ast.walk(function)]
            names = set(map(called, nodes))
        return nodes

    def _seeders(self) -> list[ast.Call]:
        return [n for n in self.nodes if isinstance(n, ast.Call) and called(n) in SEEDERS]


def _texts(trees: list[ast.Module]) -> list[str]:
    nodes = (node for tree in trees for node in ast.walk(tree))
    return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def _defines(node: ast.AST, code: CodeType) -> bool:
    if not (isinstance(node, ast.FunctionDef) and node.name == code.co_name):
        return False
    return code.co_firstlineno in [node.lineno, *(each.lineno for each in node.decorator_list)]


def _own_nodes(function: ast.AST) -> Iterator[ast.AST]:
    """A function's nodes, less those of the functions inside it."""
    for node in ast.iter_child_nodes(function):
        if not isinstance(node, ast.FunctionDef | ast.Lambda):
            yield node
            yield from _own_nodes(node)


def _is_one_pair(node: ast.expr) -> bool:
    is_pair = isinstance(node, ast.Tuple | ast.List) and len(node.elts) == 2
    return is_pair and not _is_list(node.elts[0])  # type: ignore[attr-defined]


def _is_list(node: ast.expr) -> bool:
    return isinstance(node, ast.Tuple | ast.List | ast.ListComp | ast.GeneratorExp | ast.Starred)


def _scripts(words: list[str], files: dict[str, bytes]) -> Iterator[ast.Module]:
    """The Python that the job's commands may run: the files beside them, and what follows -c."""
    texts: list[str | bytes] = [code for flag, code in pairwise(words) if flag == "-c"]
    texts += [data for name, data in files.items() if name.endswith(".py") and "/" not in name]
    for text in texts:
        with suppress(SyntaxError, ValueError):  # a shell's code, or the run will report it
            yield ast.parse(text)


def _leaves_reducers_open(step: Step, layers: list[Any]) -> bool:
    layers = [*layers, step.description.get("jobconf")]
    names = {translate_jobconf(name, "3") for layer in layers for name in layer or ()}
    return step.has(Phase.REDUCER) and "mapreduce.job.reduces" not in names


def _is_seeded(call: ast.Call) -> bool:
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    return any(ast.unparse(argument) != "None" for argument in arguments)


def _keeps_best(node: ast.AST) -> bool:
    if isinstance(node, ast.Compare) and _ranks(node):  # if count > self.best
        sides = [ast.unparse(side) for side in (node.left, *node.comparators)]
        remembered = any(re.match(r"self\.(?!options)[a-z_]", side) for side in sides)
        return remembered and not any(side.isdecimal() for side in sides)
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
        return (
            called(node.value) == "sorted" or name_of(getattr(node.value, "value", node)) == "self"
        )
    return called(node) in KEEPS_BEST


def _cuts(node: ast.AST) -> bool:
    if isinstance(node, ast.Compare):  # `if self.count > 0` only guards against an empty task
        return _ranks(node) and ast.unparse(node.comparators[0]) != "0"
    return isinstance(node, ast.Slice | ast.Break) or called(node) in ("max", "min", "islice")


def _ranks(node: ast.Compare) -> bool:
    return isinstance(node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE)
