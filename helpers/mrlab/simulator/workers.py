"""Run the tasks of a large input on all cores. Nothing here changes what a job gives.

A worker only ever finishes a task in silence. If a task fails, prints or runs short of memory,
the workers are ended, and what is left runs in this process, in order, as for a small input.
"""

import io
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from mrlab.simulator.context import Context
from mrlab.simulator.counters import Counters
from mrlab.simulator.limits import MB

Item = TypeVar("Item")
Output = TypeVar("Output")

LARGE_INPUT = 300_000  # bytes; below this, starting workers costs more than they save
ROOM_FOR_A_WORKER = 400 * MB

_work: Callable[[int], None]  # set in each worker


def run_tasks(
    context: Context, task: Callable[[Item], Output], items: Sequence[Item]
) -> list[Output]:
    """`[task(item) for item in items]`, with the same counters, printed text and errors."""
    workers = _count_workers(context, len(items))
    if workers < 2:
        return [task(item) for item in items]
    # As on Hadoop, a task leaves its output on disk.
    with tempfile.TemporaryDirectory(prefix="mrlab-workers-") as name:
        folder = Path(name)
        _run_forked(context, lambda number: task(items[number]), len(items), workers, folder)
        files = [_output_file(folder, number) for number in range(len(items))]
        return [
            _fetch(context, file) if file.exists() and context.watchdog.room() > 0 else task(item)
            for item, file in zip(items, files, strict=True)
        ]


def _count_workers(context: Context, tasks: int) -> int:
    small = sum(split.length for split in context.splits) < LARGE_INPUT
    # Windows can't fork, and macOS's own libraries may crash after a fork.
    if sys.platform != "linux" or small or tasks < 2 or context.observer:
        return 1
    import multiprocessing

    if multiprocessing.current_process().daemon:  # which may have no children
        return 1
    return min(tasks, len(os.sched_getaffinity(0)), context.watchdog.room() // ROOM_FOR_A_WORKER)


def _output_file(folder: Path, number: int) -> Path:
    return folder / f"output-{number}"


def _fetch(context: Context, file: Path) -> Any:
    with file.open("rb") as stream:
        output, counters = pickle.load(stream)
    context.counters.update(counters)
    return output


def _run_forked(
    context: Context, task: Callable[[int], Any], tasks: int, workers: int, folder: Path
) -> None:
    """Return when every task is done, or when one has given up."""
    from concurrent.futures import FIRST_EXCEPTION, BrokenExecutor, wait

    room = context.watchdog.room() // workers
    with (
        suppress(BrokenExecutor, OSError, NotImplementedError),  # the last: no semaphores here
        _pool(workers, lambda: _start_worker(context, task, folder, room)) as pool,
    ):
        pending = {pool.submit(_run_in_worker, number) for number in range(tasks)}
        while pending:
            done, pending = wait(pending, timeout=0.1, return_when=FIRST_EXCEPTION)
            if any(future.exception() for future in done):
                return
            context.reporter.refresh()


@contextmanager
def _pool(workers: int, start: Callable[[], None]) -> Iterator[Any]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Forked workers inherit the input and the job, so neither has to be sent to them.
    with ProcessPoolExecutor(workers, get_context("fork"), start) as pool:
        try:
            yield pool
        finally:
            processes = list(pool._processes.values())  # Python 3.14 calls this kill_workers()
            for process in processes:
                process.kill()
            for process in processes:
                process.join()


def _start_worker(context: Context, task: Callable[[int], Any], folder: Path, room: int) -> None:
    def work(number: int) -> None:
        context.counters = Counters()
        draft = folder / f"draft-{number}"
        with draft.open("wb") as stream:
            pickle.dump((task(number), context.counters), stream)
        draft.rename(_output_file(folder, number))

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the parent reports an interrupt
    threading.Thread(target=_follow_parent, args=[folder], daemon=True).start()
    sys.stdout = sys.stderr = _GiveUpOnPrint()
    tempfile.tempdir = str(folder)  # so that a killed task's working folder is removed too
    context.watchdog.allow(room)
    context.reporter.hide()
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()  # or every worker would draw the same numbers


def _run_in_worker(number: int) -> None:
    try:
        _work(number)
    except BaseException:
        _give_up()


def _follow_parent(folder: Path) -> None:
    """A kernel that is killed has no chance to end its workers."""
    from multiprocessing import parent_process

    parent_process().join()  # type: ignore[union-attr]
    shutil.rmtree(folder, ignore_errors=True)
    _give_up()


def _give_up() -> NoReturn:
    os._exit(1)  # no `except` in the job can catch this


class _GiveUpOnPrint(io.TextIOBase):
    def write(self, text: str) -> int:
        _give_up()
