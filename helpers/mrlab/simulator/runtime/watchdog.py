"""Stop a task before it takes the machine's memory, and the notebook with it."""

import ctypes
import gc
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice, takewhile
from typing import TypeVar

import psutil

from mrlab.host.memory import MB, memory_limit
from mrlab.messages import tr
from mrlab.simulator.limits import USE_HADOOP
from mrlab.task import script

Item = TypeVar("Item")

STRETCH = 64  # records, or calls, from one check to the next
MOST_RECORDS = 20_000_000  # from one call
PAUSE = 0.05  # seconds from one look at the memory to the next
GUARDS_PAUSE = 0.02  # a loop can take a gigabyte in a second
LEAST_ROOM = 100 * MB  # so that a small job still runs in a notebook that holds a lot


def with_advice(problem: str) -> str:
    """The message for a task that has passed one of the limits."""
    return tr(
        "{problem} Look for a loop that never ends. Is the job simply big? {use_hadoop}",
        problem=problem,
        use_hadoop=tr(USE_HADOOP),
    )


def endless_message() -> str:
    return with_advice(
        tr(
            "One call has yielded over {limit:,} records, the simulator's limit.",
            limit=MOST_RECORDS,
        )
    )


def memory_message() -> str:
    return with_advice(tr("The job has used all the memory that the simulator may use."))


def in_stretches(items: Iterator[Item], check: Callable[[], None]) -> Iterator[Item]:
    """The same items, with a check after each stretch. No Python code runs for the others."""

    def stretches() -> Iterator[Iterator[Item] | tuple[Item]]:
        for first in items:
            yield (first,)
            yield islice(items, STRETCH - 1)
            check()

    return chain.from_iterable(stretches())


class OutOfMemory(BaseException):
    """Stops a task. It is no Exception, so that a job's `except Exception` lets it through."""


class Watchdog:
    def __init__(self) -> None:
        self.call: object = None
        self.records = 0  # from that call
        self.next_look = time.monotonic() + PAUSE
        self.allow(_spare_memory())

    def is_endless(self, call: object) -> bool:
        """Count a stretch of records that ended in this call."""
        self.records = self.records + STRETCH if call is self.call else 0
        self.call = call
        return self.records > MOST_RECORDS

    def is_due(self) -> bool:
        now = time.monotonic()
        if now < self.next_look:
            return False
        self.next_look = now + PAUSE
        return True

    def room(self) -> int:
        """The bytes by which this process may still grow."""
        if (room := self.ceiling - self.process.memory_info().rss) >= 0:
            return room
        gc.collect()  # what earlier tasks left behind does not count
        return self.ceiling - self.process.memory_info().rss

    def allow(self, room: int) -> None:
        self.process = psutil.Process()
        self.ceiling = self.process.memory_info().rss + room

    @contextmanager
    def guarding(self, job_file: str) -> Iterator[None]:
        """Watch the memory from another thread, since one call may fill it and never yield."""
        task, ended = threading.get_ident(), threading.Event()

        def guard() -> None:
            while not ended.wait(GUARDS_PAUSE):
                # Only the job's own code is interrupted: ours must be able to clean up.
                if self.room() < 0 and _is_running(task, job_file):
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(task), ctypes.py_object(OutOfMemory)
                    )

        thread = threading.Thread(target=guard, daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()


def _is_running(thread: int, file: str) -> bool:
    """Whether the thread is in the job's code. The `Job.run()` around the task does not count."""
    stack = traceback.walk_stack(sys._current_frames()[thread])
    files = (frame.f_code.co_filename for frame, _ in stack)
    return file in takewhile(lambda name: name != script.__file__, files)


def _spare_memory() -> int:
    """The bytes for a step: up to half the limit. JupyterLab and sorting need the rest."""
    ours = memory_limit() // 2 - psutil.Process().memory_info().rss
    free = psutil.virtual_memory().available
    return max(LEAST_ROOM, min(ours, free * 2 // 3))
