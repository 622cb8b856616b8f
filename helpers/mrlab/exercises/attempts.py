"""Run an answer, and note what it does. Nothing here knows what is right."""

import copy
import io
import linecache
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import mrlab
from mrlab.cells import define_job
from mrlab.errors import JobError, MrlabError
from mrlab.exercises.model import Case, Exercise, Trial
from mrlab.exercises.values import plain
from mrlab.lessons.answers import code_of, is_job


class Outcome(NamedTuple):
    output: Any = None
    error: str = ""  # why there is no output
    complaint: str = ""  # from the case's rule, or from the audit


@contextmanager
def defined(cell: str, name: str) -> Iterator[Any]:
    """The job or function that a cell's text defines."""
    if is_job(cell):
        with TemporaryDirectory() as folder:
            yield define_job(code_of(cell), str(Path(folder, "answer.py")))
    else:
        file = f"<cell {hash(cell)}>"
        linecache.cache[file] = (len(cell), None, cell.splitlines(True), file)
        namespace: dict[str, Any] = {"__name__": "__main__"}
        exec(compile(cell, file, "exec"), namespace)
        yield namespace[name]


def outcomes(exercise: Exercise, trials: Sequence[Trial], answer: Any) -> Iterator[Outcome]:
    """One for each trial, then one for each audit. Lazy, as a check stops at the first fault."""
    for trial in trials:
        yield attempt(answer, trial)
    for case in exercise.audited:
        yield _audit(answer, case)


def attempt(answer: Any, trial: Trial) -> Outcome:
    try:
        with _quiet():
            if isinstance(trial, Case):
                result = mrlab.run(answer, _inputs(trial), **_options(trial))
                output = plain(result.pairs)
            else:
                result = output = plain(answer(*copy.deepcopy(trial.input)))
    except MrlabError as error:
        return Outcome(error=str(error))
    except (Exception, SystemExit) as error:
        return Outcome(error=_describe(error, answer))
    try:
        return Outcome(output, complaint=(trial.rule and trial.rule(result)) or "")
    except Exception as error:  # a rule may count on output of the right shape
        return Outcome(output, complaint=f"Its result can't be examined: {error!r}")


def _audit(job: Any, case: Case) -> Outcome:
    try:
        with _quiet():
            report = mrlab.audit(job, _inputs(case), **_options(case))
    except JobError as error:
        return Outcome(complaint=str(error))
    return Outcome(complaint="\n\n".join(map(str, report.findings)))


def _inputs(case: Case) -> list[Any]:
    texts = {"input.txt": case.input} if isinstance(case.input, str) else case.input
    return [mrlab.lines(text, name=name) for name, text in texts.items()]


def _options(case: Case) -> dict[str, Any]:
    files = {n: data.encode() if isinstance(data, str) else data for n, data in case.files.items()}
    return {"args": case.args, "files": files, "jobconf": case.jobconf}


@contextmanager
def _quiet() -> Iterator[None]:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield


def _describe(error: BaseException, function: Any) -> str:
    """The error and the student's line. A cell's file name would differ at each run."""
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    where = f"Line {own[-1].lineno}: {own[-1].line}\n" if own else ""
    return where + "".join(traceback.format_exception_only(error)).strip()
