"""Run the tasks of a large input on all cores. Nothing here changes what a job gives.

A worker only ever finishes a task in silence. If a task fails, prints or runs short of memory,
the workers are ended, and what is left runs in this process, in order, as for a small input.
"""

import io
import marshal
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import psutil

from mrlab.host.memory import MB
from mrlab.host.processes import end_family
from mrlab.simulator.runtime.context import Context
from mrlab.simulator.runtime.counters import Counters
from mrlab.simulator.schedule import Output
from mrlab.task.portability import END_PROCESS

Item = TypeVar("Item")

LARGE_INPUT = 300_000  # bytes; below this, starting workers costs more than they save
A_TASK = 3000  # bytes of input that take as long as starting a task
ROOM_FOR_A_WORKER = 400 * MB


def run_tasks(
    context: Context, task: Callable[[Item], Output], items: Sequence[Item]
) -> list[Output]:
    """`[task(item) for item in items]`, with the same counters, printed text and errors."""
    workers = _count_workers(context, len(items))
    if workers < 2:
        with context.running_tasks():
            return [task(item) for item in items]
    # As on Hadoop, a task leaves its output on disk.
    with tempfile.TemporaryDirectory(prefix="mrlab-workers-") as name:
        outputs = [Path(name, str(number)) for number in range(len(items))]
        _run_forked(context, lambda number: task(items[number]), outputs, workers)
        with context.running_tasks():
            return [
                _fetch(context, file)
                if file.exists() and context.watchdog.room() > 0
                else task(item)
                for file, item in zip(outputs, items, strict=True)
            ]


def _count_workers(context: Context, tasks: int) -> int:
    small = sum(split.length + A_TASK for split in context.splits) < LARGE_INPUT
    stays_here = context.observer or context.schedule.in_background
    # Windows can't fork, and macOS's own libraries may crash after a fork.
    if sys.platform != "linux" or small or tasks < 2 or stays_here:
        return 1
    import multiprocessing

    if multiprocessing.current_process().daemon:  # which may have no children
        return 1
    return min(tasks, len(os.sched_getaffinity(0)), context.watchdog.room() // ROOM_FOR_A_WORKER)


def _fetch(context: Context, file: Path) -> Any:
    output, counters = marshal.loads(file.read_bytes())
    context.counters.update(counters)
    return output


def _run_forked(
    context: Context, task: Callable[[int], Any], outputs: list[Path], workers: int
) -> None:
    """Start the workers, and return when every task is done or a worker has given up."""
    from multiprocessing import connection, get_context

    with suppress(OSError), ExitStack() as cleanup:  # a system may refuse to fork
        # Forked workers inherit the input and the job, so neither has to be sent to them.
        claimed, room = get_context("fork").Value("q", 0), context.watchdog.room() // workers
        running = []
        for _ in range(workers):
            arguments = (context, task, outputs, claimed, room)
            process = get_context("fork").Process(target=_work, args=arguments)
            process.start()
            cleanup.callback(process.join)
            cleanup.callback(end_family, psutil.Process(process.pid))  # with its task's command
            running.append(process)
        while running and not any(process.exitcode for process in running):
            running = [process for process in running if process.exitcode != 0]
            connection.wait([process.sentinel for process in running], 0.1 if running else 0)
            context.reporter.refresh()


def _work(
    context: Context, task: Callable[[int], Any], outputs: list[Path], claimed: Any, room: int
) -> None:
    """In a worker, run the next task until there is none."""
    try:
        _set_up_worker(context, outputs[0].parent, room)
        with context.running_tasks():
            while (number := _claim(claimed)) < len(outputs):
                context.counters = Counters()
                draft = outputs[number].with_suffix(".draft")  # so that half an output is none
                draft.write_bytes(marshal.dumps((task(number), dict(context.counters))))
                draft.rename(outputs[number])
    except BaseException:
        _give_up()


def _claim(claimed: Any) -> int:
    with claimed.get_lock():
        claimed.value += 1
        return int(claimed.value) - 1


def _set_up_worker(context: Context, folder: Path, room: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the parent reports an interrupt
    threading.Thread(target=_follow_parent, args=[folder], daemon=True).start()
    sys.stdout = sys.stderr = _GiveUpOnPrint()
    tempfile.tempdir = str(folder)  # so that a killed task's working folder is removed too
    context.watchdog.allow(room)
    context.reporter.hide()
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()  # or every worker would draw the same numbers


def _follow_parent(folder: Path) -> None:
    """End this worker when its parent ends. A kernel that is killed can't do so itself."""
    from multiprocessing import parent_process

    parent_process().join()  # type: ignore[union-attr]
    shutil.rmtree(folder, ignore_errors=True)
    for command in psutil.Process().children():
        end_family(command)
    _give_up()


def _give_up() -> NoReturn:
    END_PROCESS(1)  # no `except` in the job can catch this


class _GiveUpOnPrint(io.TextIOBase):
    def write(self, text: str) -> int:
        _give_up()
