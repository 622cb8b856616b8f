"""Find a job's methods that mrjob will never call, such as a misspelt `reducer`."""

import ast
import difflib
from collections.abc import Iterable, Iterator

from mrjob.job import MRJob

from mrlab.errors import JobError, warn
from mrlab.messages import deferred, tr
from mrlab.planning.phases import Phase

FUNCTIONS = [f"{phase}{hook}" for hook in ("", "_init", "_final") for phase in Phase]
COMMANDS = [f"{phase}_{kind}" for kind in ("cmd", "pre_filter") for phase in Phase]
KNOWN = [*FUNCTIONS, *COMMANDS, "steps", "configure_args", *filter(str.isupper, vars(MRJob))]
OTHER_NAMES = {"map": "mapper", "setup": "mapper_init", "cleanup": "mapper_final"}  # Java's
RENAMED = {"configure_options": "configure_args", "load_options": "load_args"}

MISSPELT = deferred("{job} has {name}, which mrjob never uses. Did you mean {right}?")
LEFT_OUT = deferred(
    "{job} has a {name}, but its steps() leaves it out. Add {name}=self.{name} to a step."
)
OUTDATED = deferred(
    "{job} has {name}(), which mrjob no longer calls. Name it {right}(), and declare options with "
    "add_passthru_arg and add_file_arg."
)
ON_PURPOSE = deferred("To leave it unused on purpose, name it _{name}.")


def check_names(job: type, sources: Iterable[str | bytes]) -> None:
    """Stop at a name in the class that seems meant for mrjob, and that nothing uses."""
    used = {name for source in sources for name in _names_read(ast.parse(source))}
    problems = []
    for sentence, name, right in _unused(job, used):
        problem = tr(sentence, job=job.__name__, name=name, right=right)
        if right.startswith(Phase.COMBINER):  # Hadoop is free to leave a combiner out, too
            warn(problem)
        else:
            problems.append(f"{problem}\n{tr(ON_PURPOSE, name=name)}")
    if problems:
        raise JobError("\n".join(problems))


def _unused(job: type, used: set[str]) -> Iterator[tuple[str, str, str]]:
    """For each unused name: the sentence that says so, the name, and mrjob's name for it."""
    own = {
        name: value
        for kind in reversed(job.__mro__)
        if kind not in MRJob.__mro__
        for name, value in vars(kind).items()
    }
    lists_its_steps = "steps" in vars(job) and "steps" not in used  # as super().steps() would
    for name, value in own.items():
        if name in RENAMED and RENAMED[name] not in own:
            yield OUTDATED, name, RENAMED[name]
        elif name in used:
            continue
        elif name in FUNCTIONS and name in vars(job) and lists_its_steps:
            yield LEFT_OUT, name, name
        elif not hasattr(MRJob, name) and (right := _meant(name, value)) and right not in own:
            yield MISSPELT, name, right


def _meant(name: str, value: object) -> str | None:
    """The name of mrjob's that this one is close to."""
    # A leading _ is how people switch a method off.
    if name.startswith("_"):
        return None
    known = {each.lower(): each for each in KNOWN}
    close = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.85)
    right = known[close[0]] if close else OTHER_NAMES.get(name.lower())
    return right if right and (right.isupper() or callable(value)) else None  # `step = 5` is data


def _names_read(tree: ast.Module) -> set[str]:
    """The names that may mean a class's own: not `map(...)`, nor `functools.reduce`."""
    nodes = list(ast.walk(tree))
    modules = {each.asname or each.name for each in nodes if isinstance(each, ast.alias)}
    modules &= {"functools", "itertools", "np", "numpy"}
    names = {
        node.attr
        for node in nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") not in modules
    }
    for node in nodes:
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "getattr":
            names |= {str(each.value) for each in node.args if isinstance(each, ast.Constant)}
        elif isinstance(node, ast.ClassDef):
            values = [each for each in node.body if not isinstance(each, ast.FunctionDef)]
            inner = (each for value in values for each in ast.walk(value))
            names |= {n.id for n in inner if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
    return names
