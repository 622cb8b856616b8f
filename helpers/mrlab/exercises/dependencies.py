"""What a notebook's function uses: global names, and the notebook's other functions."""

import dis
import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any


def globals_used(answer: Any) -> dict[str, Any]:
    """The global variables that an answer reads, itself or through the functions beside it."""
    namespace, used = _namespace(answer), dict[str, Any]()
    found = [answer]
    for value in found:  # the list grows
        if _namespace(value) is namespace:
            names = {step.argval for step in _steps(value) if step.opname == "LOAD_GLOBAL"}
            new = {name: namespace[name] for name in sorted(names - {*used}) if name in namespace}
            found += new.values()
            used |= new
    return used


def library_names(answer: Any) -> set[str]:
    """The names of what an answer and its helpers use from Python and from libraries."""
    namespace, used = _namespace(answer), globals_used(answer)
    own = {name: value for name, value in used.items() if _namespace(value) is namespace}
    steps = [step for function in [answer, *own.values()] for step in _steps(function)]
    written = {step.argval for step in steps if step.opcode in dis.hasname}
    imported = [used[name] for name in used.keys() - own.keys() if callable(used[name])]
    return written - used.keys() | {getattr(value, "__name__", "") for value in imported}


def _function(value: Any) -> FunctionType | None:
    """The function that the student wrote, also under a decorator such as @cache."""
    inner = inspect.unwrap(value) if inspect.isroutine(value) else value
    return inner if isinstance(inner, FunctionType) else None


def _namespace(value: Any) -> dict[str, Any]:
    return getattr(_function(value), "__globals__", {})


def _steps(value: Any) -> Iterator[dis.Instruction]:
    codes = [function.__code__] if (function := _function(value)) else []
    for code in codes:  # the list grows
        yield from dis.get_instructions(code)
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
