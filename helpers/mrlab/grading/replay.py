"""Run cells of a submission as a notebook would, in a confined process, and try the answer."""

import os
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import invalidate_caches
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from mrlab import exercises
from mrlab.exercises.answer_process import next_attempt, send_attempts, started
from mrlab.exercises.attempts import Attempt, Ending, attempt, attempts, raised
from mrlab.exercises.model import Exercise
from mrlab.exercises.pickling import pickled
from mrlab.grading.confinement import sandbox_for
from mrlab.grading.files import copy_data
from mrlab.host.child import Child, Parent, UnfinishedError
from mrlab.host.folders import whole_file
from mrlab.messages import tr
from mrlab.notebook import magics
from mrlab.notebook.history import describe_error

OTHER_CELLS_SHARE = 0.25  # of an answer's time, for each cell that is run before it
CELL_RAN = None  # the process sends it after each cell


class Order(NamedTuple):
    """An order in which a student may have run the cells."""

    before: list[str]
    answer: str
    after: list[str]
    rounds: int = 1  # a cell before the answer that fails is run again in the next round

    def without(self, cells: set[str]) -> "Order":
        return self._replace(
            before=[cell for cell in self.before if cell not in cells],
            after=[cell for cell in self.after if cell not in cells],
        )


@dataclass
class Replay:
    """Runs the answers to one exercise, each in a new process and within the limits."""

    exercise: Exercise
    defines: str
    seconds: float
    megabytes: int
    course: Path | None  # to keep from the answer. With None, it is not confined
    left_out: set[str] = field(default_factory=set)  # cells that did not finish

    def run(self, order: Order) -> list[Attempt]:
        """An attempt for each case, audit and hidden case."""
        while True:
            order = order.without(self.left_out)
            with self._started(order) as (process, hidden):
                if seen := self._follow(process, order, hidden):
                    return seen

    @contextmanager
    def _started(self, order: Order) -> Iterator[tuple[Child, Path]]:
        """The process, and the file in which it will look for the hidden cases."""
        first, *others = self.exercise.cases
        # The process is not told what is right. It gets only the task's own example.
        cases = [first, *(replace(case, expect=None) for case in others)]
        blind = replace(self.exercise, cases=cases, hidden=[])
        with TemporaryDirectory(ignore_cleanup_errors=True) as top:
            folder, hidden = Path(top, "answer"), Path(top, "cases", "hidden.pickle")
            folder.mkdir()
            hidden.parent.mkdir()
            copy_data(Path.cwd(), folder)
            work = partial(_work, blind, self.defines, order, hidden)
            sandbox = sandbox_for(self.course, hidden.parent) if self.course else None
            with started(work, self.megabytes, folder, sandbox) as process:
                yield process, hidden

    def _follow(self, process: Child, order: Order, hidden: Path) -> list[Attempt]:
        """The attempts, or none if another cell did not finish. That is left out from then on."""
        exercise = self.exercise
        shown = len(exercise.cases) + len(exercise.audited)
        count = shown + len(exercise.hidden)
        for cell in [*order.before * order.rounds, None, *order.after]:
            process.allow(self.seconds * (1 if cell is None else OTHER_CELLS_SHARE))
            try:
                process.receive()
            except UnfinishedError as reason:
                if cell is None:
                    return [Attempt(error=str(reason), ending=Ending.UNFINISHED)] * count
                self.left_out.add(cell)
                return []
        process.allow(self.seconds)
        seen = [next_attempt(process)]
        while len(seen) < count:
            if len(seen) == shown:  # only now, or the answer could print them where feedback shows
                with whole_file(hidden) as draft:
                    draft.write_bytes(pickled([replace(c, expect=None) for c in exercise.hidden]))
            is_over = seen[-1].ending is Ending.UNFINISHED
            seen.append(seen[-1] if is_over else next_attempt(process))
        return seen


def _work(exercise: Exercise, defines: str, order: Order, hidden: Path, parent: Parent) -> None:
    """What the confined process does."""
    answer, failure = _run_cells(order, defines, parent)
    echo, count = parent.send, len(exercise.cases) + len(exercise.audited)
    seen = [failure] * count if failure else attempts(exercise, exercise.cases, answer, echo)
    send_attempts(seen, parent)
    while not hidden.exists():
        time.sleep(0.01)
    cases = pickle.loads(hidden.read_bytes())
    send_attempts((failure or attempt(answer, case, echo) for case in cases), parent)


def _run_cells(order: Order, defines: str, parent: Parent) -> tuple[Any, Attempt | None]:
    """What the check would be given after them, or else why there is no answer."""
    shell, done = _shell(), set[int]()
    for at, cell in [*enumerate(order.before)] * order.rounds:
        if at not in done and _run_cell(shell, cell).success:
            done.add(at)
        parent.send(CELL_RAN)
    earlier, ran = shell.user_ns.get(defines), _run_cell(shell, order.answer)
    parent.send(CELL_RAN)
    for cell in order.after:
        _run_cell(shell, cell)
        parent.send(CELL_RAN)
    answer = shell.user_ns.get(defines)  # as in a notebook, what was defined before an error stays
    if answer is None or (answer is earlier and not ran.success):
        error = describe_error(ran) or tr("The cell does not define {name}.", name=defines)
        return None, raised(ran.error_in_exec, error)
    return answer, None


def _run_cell(shell: Any, cell: str) -> Any:
    invalidate_caches()  # the last cell may have written a module a moment ago
    return shell.run_cell(cell)


def _shell() -> Any:
    os.environ.pop("MRLAB_HADOOP", None)
    os.environ["MRLAB_JAVA"] = str(Path("no-java").absolute())  # no cell may start a cluster
    for name in ("check", "check_cases", "hint", "solution"):  # they must not stop a cell
        setattr(exercises, name, lambda *_, **__: None)
    packages = [at for at, path in enumerate(sys.path) if path.endswith("-packages")]
    sys.path.insert(min(packages, default=0), "")  # where a kernel has its folder
    sys.dont_write_bytecode = True  # it would hide a module's second text of the same second
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config, ipython_dir=str(Path.cwd()))
    magics.register()
    shell.run_cell("import mrlab")
    return shell
