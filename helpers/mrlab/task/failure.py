"""A job's exception in the student's terms."""

from __future__ import annotations

import dis
import inspect
import re
import traceback
from pathlib import Path
from types import CodeType
from typing import Any

import mrjob

from mrlab.errors import MrlabError
from mrlab.messages import deferred, tr

LIBRARIES = (Path(__file__).parents[1], Path(mrjob.__file__).parent)
PAIRS = deferred("A job yields pairs: `yield key, value`.")
PAIRS_NOT_RETURNED = deferred(
    "A job yields pairs: `yield key, value`. Write `yield` where you have `return`."
)
ARGUMENTS = deferred(
    "mrjob calls mapper(self, key, line), combiner(self, key, values) and reducer(self, key, "
    "values). An init or final hook takes only self."
)
HINTS = {
    "values to unpack": PAIRS,
    "cannot unpack non-iterable": PAIRS,
    "object is not iterable": PAIRS,
    "positional argument": ARGUMENTS,
    "has no attribute 'encode'": deferred(
        "mrjob's text protocols write only text. Yield str(...), or use a JSON protocol."
    ),
    "is not JSON serializable": deferred(
        "Keys and values travel as JSON: text, numbers, lists and dicts."
    ),
}


class RecordError(Exception):
    """What a task has yielded can't be written. The message says all."""


class PrintError(Exception):
    """A task on Hadoop has printed among its records."""


class NotBytesError(RecordError):
    def __init__(self, problem: str, write: Any) -> None:
        super().__init__(problem)
        self.code = getattr(write, "__code__", None)


def explain(
    error: BaseException, job_path: str, function: Any = None, last_yield: Any = None
) -> str:
    """The traceback from the job's first frame on.

    When a call or its output is the cause, the job is not in the traceback at all. `function` is
    then the one that was called, and `last_yield` the frame that waits at its `yield`.
    """
    if isinstance(error, RuntimeError) and isinstance(error.__cause__, StopIteration):
        error = error.__cause__  # a generator replaces it with an error that lacks the job's line
    frames = list(traceback.extract_tb(error.__traceback__))
    first = next((i for i, frame in enumerate(frames) if frame.filename == job_path), None)
    if isinstance(error, NotBytesError) and error.code and error.code.co_filename == job_path:
        shown, hint = _lines_at_fault(error.code, at_call=False), ""
    elif first is not None:
        shown = [frame for frame in frames[first:] if not _is_plumbing(frame, job_path)]
        hint = _hint_for_job_code(error, shown[-1].name)
    else:
        shown = list(traceback.extract_stack(last_yield, limit=1)) if last_yield else []
        hint = next((hint for text, hint in HINTS.items() if text in str(error)), "")
        if hint and not shown and hasattr(function, "__code__"):
            shown = _lines_at_fault(function.__code__, at_call=hint == ARGUMENTS)
            if hint == PAIRS and not inspect.isgeneratorfunction(function):
                hint = PAIRS_NOT_RETURNED
        hint = hint and tr(hint)
    lines = traceback.format_list(shown)
    if isinstance(error, (RecordError, MrlabError)) and first is None:
        lines.append(str(error))
    else:
        lines += traceback.format_exception_only(type(error), error)
    # A file's name is enough, and reads the same on every machine and worker.
    for path in {job_path, *(frame.filename for frame in shown)}:
        lines = [line.replace(f'"{path}"', f'"{Path(path).name}"') for line in lines]
    return "".join([*lines, hint]).rstrip()


def _lines_at_fault(code: CodeType, at_call: bool) -> list[traceback.FrameSummary]:
    """The function's `return` lines if it gave the wrong thing, or else its first line."""
    last = max(number or 0 for _, number in dis.findlinestarts(code))
    lines = [
        traceback.FrameSummary(code.co_filename, number, code.co_name)
        for number in range(code.co_firstlineno, last + 1)
    ]
    returns = [line for line in lines if re.match(r"return\b.", line.line or "")]
    return returns if returns and not at_call else lines[:1]


def _is_plumbing(frame: traceback.FrameSummary, job_path: str) -> bool:
    folders = Path(frame.filename).parents
    return frame.filename != job_path and any(library in folders for library in LIBRARIES)


def _hint_for_job_code(error: BaseException, function: str) -> str:
    if function == "read" and isinstance(error, TypeError) and "bytes" in str(error):
        return tr("A protocol's read() is given bytes. line.decode() makes text of them.")
    if isinstance(error, NameError):
        return tr("A job sees only its own file or cell: import or define every name there.")
    if isinstance(error, SystemExit):
        return tr("A task must read all its input, so it can't exit early. Use `return`.")
    if isinstance(error, FileNotFoundError):
        return tr("A task sees only the files sent with the job. Send more with files=.")
    if "an empty sequence" in str(error) or "iterable argument is empty" in str(error):
        return tr("Were a key's values read before? They come only once. list(values) keeps them.")
    if "'generator'" in str(error):
        return tr("The values arrive one by one and can be read once. list(values) keeps them.")
    return ""


def excerpt(value: Any) -> str:
    """A line or key, short enough for a message."""
    text = repr(value)
    return text if len(text) <= 100 else text[:97] + "..."
