"""What a job would answer if a later phase could see the variables that an earlier one set.

No schedule shows this mistake: tasks share no state, so the answer is always equally wrong.
A phase that changes a variable is taken to use it as its own, and is handed nothing.
"""

import copy
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from mrjob.job import MRJob

from mrlab.planning.jobfile import JobFile
from mrlab.planning.plan import Step
from mrlab.task.script import MODULE

DATA = (int, float, str, bytes, tuple, list, dict, set, frozenset, deque, type(None))
Phase = tuple[int, bool]  # a step, and whether it is that step's reducer


class SharedState:
    """Variables passed between tasks. One run learns who writes what, and a second shares."""

    def __init__(self) -> None:
        self.writes: dict[Phase, set[str]] = defaultdict(set)
        self.left: dict[str, Any] = {}  # a global is "name", an attribute "self.name"
        self.given: set[str] = set()
        self.sharing = False

    def watch(self, step: Step) -> Step:
        """The step, with its tasks run under this object."""
        file = step.program.file
        watched = _WatchedFile(
            file.path, file.source, file.class_name, self, is_chosen=file.is_chosen, args=file.args
        )
        return replace(step, program=replace(step.program, file=watched))

    def start_sharing(self) -> bool:
        """Begin the second run. Returns whether there is anything to share."""
        self.sharing, written, self.left = True, set(self.left), {}
        return any(written - own for own in list(self.writes.values())[1:])

    @contextmanager
    def task(self, module: ModuleType, job: Any) -> Iterator[None]:
        """A context for one task, which is given what others left, and leaves what it changes."""
        own = self.writes[job.options.step_num, bool(job.options.run_reducer)]
        if self.sharing:
            for name in self.left.keys() - own:
                _assign(module, job, name, self.left[name])
                self.given.add(name)
        before = _copies(_variables(module, job))

        def note_changes(names: Any) -> None:
            now = _variables(module, job)
            own.update(name for name in names if _changed(before.get(name), now.get(name)))

        def on_event(frame: FrameType, event: str, _: Any) -> None:
            # A heap that is filled and drained again looks untouched by the end of the task.
            if event == "return" and frame.f_globals is vars(module):
                note_changes((self.left.keys() & before.keys()) - own)

        at_stake = not self.sharing and (self.left.keys() & before.keys()) - own
        try:
            with _profiled(on_event) if at_stake else nullcontext():
                yield
        finally:
            after = _variables(module, job)
            if not self.sharing:
                note_changes(after)
            self.left |= {name: after[name] for name in after.keys() & own}


@dataclass(frozen=True)
class _WatchedFile(JobFile):
    state: SharedState = field(default_factory=SharedState)

    def run_task(
        self,
        folder: Path,
        args: list[str],
        make: Callable[[Any], Any],
        work: Callable[[Any], object],
    ) -> None:
        def watched(job: Any) -> None:
            with self.state.task(sys.modules[MODULE], job):
                work(job)

        super().run_task(folder, args, make, watched)


@contextmanager
def _profiled(on_event: Any) -> Iterator[None]:
    before = sys.getprofile()
    sys.setprofile(on_event)
    try:
        yield
    finally:
        sys.setprofile(before if callable(before) else None)  # cProfile's can't be put back


def _variables(module: ModuleType, job: Any) -> dict[str, Any]:
    owners = [kind for kind in reversed(type(job).__mro__) if kind not in MRJob.__mro__]
    attributes = {name: value for owner in [*owners, job] for name, value in vars(owner).items()}
    found = vars(module) | {f"self.{name}": value for name, value in attributes.items()}
    return {
        name: value
        for name, value in found.items()
        if isinstance(value, DATA) and not name.endswith("__")
    }


def _copies(variables: dict[str, Any]) -> dict[str, Any]:
    copies = dict(variables)
    for name, value in variables.items():
        with suppress(Exception):  # a list may hold anything, such as an open file
            copies[name] = copy.deepcopy(value)
    return copies


def _changed(before: Any, after: Any) -> bool:
    if isinstance(before, defaultdict) and isinstance(after, defaultdict):
        # Merely reading a defaultdict adds an empty entry.
        before, after = ({k: v for k, v in each.items() if v} for each in (before, after))
    try:
        return bool(before != after)
    except ValueError:  # it holds arrays, which are neither equal nor unequal
        return True


def _assign(module: ModuleType, job: Any, name: str, value: Any) -> None:
    attribute = name.removeprefix("self.")
    for owner in [module] if attribute == name else [type(job), job]:
        setattr(owner, attribute, value)
