"""Run a job's file as mrjob does in each task: the whole file, with the task inside its run()."""

from __future__ import annotations

import ast
import io
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

from mrjob.job import MRJob

from mrlab.errors import JobError
from mrlab.messages import deferred
from mrlab.task.adapter import command_line

MODULE = "mrlab_job"  # its name for pickle and inspect. A notebook has a __main__ of its own
REPLACED = ("run", "execute", "make_runner")  # while a file runs

SECOND_JOB = deferred(
    "The file runs {first} and then {second}, but a task can run only one job. Make them the steps "
    "of one job, or give each a file of its own."
)
OWN_ARGUMENTS = deferred(
    "The file gives {job} arguments of its own, and so takes away those of the task that runs the "
    "file. Leave sys.argv as it is, call {job}.run(), and give the arguments when you run the job."
)
SUBMITS = deferred(
    "Every task runs the job's whole file, so each would submit a job again. Move the code that "
    "submits it to another file."
)
NOT_EXECUTED = deferred("{job} has its own execute(), which must call super().execute().")

_started: list[Start] = []  # the files that are being run now


@dataclass(frozen=True)
class Script:
    source: str
    path: str
    runs_itself: bool  # it starts a job, as `Job.run()` does
    class_name: str  # the job of a file that starts none
    is_chosen: bool  # that class is the job, whichever the file starts


class Start:
    """One run of a file. `make` makes the job from its class, and `work` is the task."""

    def __init__(
        self,
        script: Script,
        args: list[str],
        make: Callable[[Any], Any],
        work: Callable[[Any], object],
    ) -> None:
        self.script, self.args, self.make, self.work = script, args, make, work
        self.made: Any = None
        self.job_name = ""  # once the task has begun
        self.failures: list[tuple[BaseException, Any]] = []

    def run(self, module: ModuleType) -> None:
        if any(start.script.path == self.script.path for start in _started):
            _refuse_to_submit()
        self.module, module.__file__ = module, self.script.path
        before = {name: vars(MRJob)[name] for name in REPLACED}, sys.argv, sys.stdin
        _started.append(self)
        try:
            _set(
                run=classmethod(self._run),
                execute=lambda job: self._execute(job),
                make_runner=_refuse_to_submit,
            )
            # The task's input is for the job alone.
            sys.argv, sys.stdin = [self.script.path, *self.args], io.TextIOWrapper(io.BytesIO())
            self._run_file()
        finally:
            _started.pop()
            methods, sys.argv, sys.stdin = before
            _set(**methods)

    def _run_file(self) -> None:
        script = self.script
        try:
            exec(_compiled(script.source, script.path, script.runs_itself), vars(self.module))
            if not (self.job_name or self.failures):
                self._launch(getattr(self.module, script.class_name, None))
        except BaseException as error:
            is_done = self.job_name and isinstance(error, SystemExit) and not error.code
            if not (is_done or self.failures):
                raise
        if self.failures:  # even if the file has caught it, or half an output would pass for all
            raise BaseException.with_traceback(*self.failures.pop(0))

    def _run(self, job_class: Any) -> None:
        """In place of MRJob.run."""
        if self._is_due(job_class):
            self._noting(self._check_arguments, job_class, sys.argv[1:])
            self._launch(self._job_for(job_class))

    def _execute(self, job: Any) -> None:
        """In place of MRJob.execute."""
        if job is not self.made:  # the file has made it
            if not self._is_due(type(job)):
                return
            self._noting(self._check_arguments, type(job), command_line(job))
            if self._job_for(type(job)) is not type(job):
                self._launch(self._job_for(type(job)))
                return
        self.job_name = type(job).__name__
        self._noting(self.work, job)

    def _launch(self, job_class: Any) -> None:
        self.made = self._noting(self.make, job_class)
        self.made.execute()
        if not self.job_name:
            self._noting(_fail, NOT_EXECUTED, job=job_class.__name__)

    def _job_for(self, job_class: Any) -> Any:
        is_other = self.script.is_chosen and job_class.__name__ != self.script.class_name
        return getattr(self.module, self.script.class_name) if is_other else job_class

    def _is_due(self, job_class: Any) -> bool:
        if self.job_name and not self.script.is_chosen:
            self._noting(_fail, SECOND_JOB, first=self.job_name, second=job_class.__name__)
        return not self.job_name

    def _check_arguments(self, job_class: Any, args: list[str]) -> None:
        if args != self.args:
            _fail(OWN_ARGUMENTS, job=job_class.__name__)

    def _noting(self, function: Callable[..., Any], *args: Any, **fields: str) -> Any:
        """Call the function, and keep its failure with no frame of the file's `Job.run()`."""
        try:
            return function(*args, **fields)
        except BaseException as error:
            self.failures.append((error, error.__traceback__))
            raise


def _set(**methods: Any) -> None:
    for name, method in methods.items():
        setattr(MRJob, name, method)


def _fail(problem: str, **fields: str) -> None:
    raise JobError.tr(problem, **fields)


def _refuse_to_submit(job: Any = None) -> None:
    _fail(SUBMITS)


@lru_cache
def _compiled(source: str, path: str, as_main: bool) -> CodeType:
    """The file's code. With `as_main`, `__name__ == "__main__"` is true in it."""
    tree = ast.parse(source, path)
    for node in ast.walk(tree):
        if as_main and isinstance(node, ast.Compare):
            node.left, *node.comparators = map(_as_main, [node.left, *node.comparators])
    return compile(tree, path, "exec", dont_inherit=True)


def _as_main(node: ast.expr) -> ast.expr:
    is_own_name = isinstance(node, ast.Name) and node.id == "__name__"
    return ast.copy_location(ast.Constant("__main__"), node) if is_own_name else node
