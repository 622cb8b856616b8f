"""Run an answer, and note what it does. The judge decides whether that is right."""

import copy
import io
import linecache
import traceback
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from enum import Enum, auto
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from mrlab.errors import JobError, MrlabError
from mrlab.exercises.answers import code_of, is_job
from mrlab.exercises.dependencies import library_names
from mrlab.exercises.model import BaseCase, Call, Case, Exercise
from mrlab.exercises.values import plain, plain_pairs, read_like
from mrlab.host.patching import silence
from mrlab.inputs import lines
from mrlab.messages import tr
from mrlab.planning.cells import define_job, define_script
from mrlab.planning.history import SCRIPT_CELL
from mrlab.planning.jobfile import locate
from mrlab.planning.request import Request
from mrlab.planning.scripts import Scripts
from mrlab.runner import run

MOST_PRINTED = 4000  # characters from one case
Echo = Callable[[str], object]


class Ending(Enum):
    """How an attempt ended."""

    RETURNED = auto()
    RAISED = auto()
    LACKED_A_NAME = auto()  # a NameError
    UNFINISHED = auto()  # it was stopped, or it ended its own process


class Attempt(NamedTuple):
    """What an answer did on one case, or in one audit."""

    output: Any = None
    error: str = ""  # why there is no output
    complaint: str = ""  # from the case's rule, or from the audit
    printed: str = ""
    ending: Ending = Ending.RETURNED
    is_text: bool = False  # the output is what plain scripts printed


class KeptPrints(io.StringIO):
    """A stream that keeps the start of what is printed, and passes each piece to `echo`."""

    def __init__(self, echo: Echo | None) -> None:
        super().__init__()
        self.echo = echo

    def write(self, text: str) -> int:
        if piece := text[: MOST_PRINTED - self.tell()]:
            super().write(piece)
            if self.echo:
                self.echo(piece)
        return len(text)


def raised(error: BaseException | None, description: str) -> Attempt:
    """The attempt of an answer that raised this error."""
    ending = Ending.LACKED_A_NAME if isinstance(error, NameError) else Ending.RAISED
    return Attempt(error=description, ending=ending)


@contextmanager
def defined(cell: str, name: str) -> Iterator[Any]:
    """The job or function that a cell's text defines."""
    if script := SCRIPT_CELL.match(cell.lstrip()):
        yield define_script(script[1], script[2], code_of(cell))
    elif is_job(cell):
        with TemporaryDirectory() as folder:
            yield define_job(code_of(cell), str(Path(folder, "answer.py")))
    else:
        file = f"<cell {hash(cell)}>"
        linecache.cache[file] = (len(cell), None, cell.splitlines(True), file)
        namespace: dict[str, Any] = {"__name__": "__main__"}
        exec(compile(cell, file, "exec"), namespace)
        yield namespace[name]


def attempts(
    exercise: Exercise, cases: Sequence[BaseCase], answer: Any, echo: Echo | None = None
) -> Generator[Attempt, None, None]:
    """An attempt for each case, then for each audit. Lazy, as a check stops at the first fault."""
    for case in cases:
        yield attempt(answer, case, echo)
    for case in exercise.audited:
        yield _audit(answer, case, exercise)


def attempt(answer: Any, case: BaseCase, echo: Echo | None = None) -> Attempt:
    """What the answer does on one case, with what it prints."""
    printout = KeptPrints(echo)
    with redirect_stdout(printout), redirect_stderr(printout):
        return _attempt(answer, case)._replace(printed=printout.getvalue())


def _attempt(answer: Any, case: BaseCase) -> Attempt:
    try:
        if isinstance(case, Case):
            result = run(answer, _inputs(case), **_options(case))
            output = plain(result.pairs)
        else:
            result = output = plain(answer(*copy.deepcopy(case.input)))
    except MrlabError as error:
        return raised(error, str(error))
    except (Exception, SystemExit) as error:
        return raised(error, _describe(error, answer))
    tried = Attempt(output, is_text=isinstance(case, Case) and _prints_text(answer))
    for name in case.forbids if isinstance(case, Call) else ():
        if name in library_names(answer):
            return tried._replace(complaint=tr("But the task says not to use {name}.", name=name))
    try:
        return tried._replace(complaint=(case.rule and case.rule(result)) or "")
    except Exception as error:  # a rule may count on output of the right shape
        return tried._replace(complaint=tr("Its result can't be examined: {error!r}", error=error))


def _audit(job: Any, case: Case, exercise: Exercise) -> Attempt:
    from mrlab.auditing import audit_job  # only now, so that a function's check starts sooner

    view, request = exercise.view, Request(**_options(case))
    example = plain_pairs(exercise.cases[0].expect) if _prints_text(job) else []
    counts = (lambda pairs: plain(view(read_like(example, plain(pairs))))) if view else None
    try:
        with silence():
            report = audit_job(job, _inputs(case), request, view=counts)
    except JobError as error:
        return Attempt(complaint=str(error))
    return Attempt(complaint="\n\n".join(map(str, report.findings)))


def _inputs(case: Case) -> list[Any]:
    texts = {"input.txt": case.input} if isinstance(case.input, str) else case.input
    return [lines(text, name=name) for name, text in texts.items()]


def _options(case: Case) -> dict[str, Any]:
    files = {n: data.encode() if isinstance(data, str) else data for n, data in case.files.items()}
    return {"args": case.args, "files": files, "jobconf": case.jobconf}


def _describe(error: BaseException, function: Any) -> str:
    """The error, with the student's line and no file name: a cell's differs at each run."""
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    where = [tr("Line {number}: {code}", number=at.lineno, code=at.line) for at in own[-1:]]
    return "\n".join([*where, "".join(traceback.format_exception_only(error)).strip()])


def _prints_text(job: Any) -> bool:
    """Whether the job is made of plain scripts, whose output is text and not JSON."""
    return locate(job).source.startswith(f"from {Scripts.__module__} import Scripts\n")
