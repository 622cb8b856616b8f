"""Progress bars, shown only once a wait has grown long."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import uuid4


@contextmanager
def progress_bar(description: str, total: float, **options: Any) -> Iterator[Any]:
    from tqdm import tqdm

    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel"):
        options |= {"file": CellLine(shell), "ncols": 80}
    # disable=None keeps the bar out of a redirected standard error.
    off = os.environ.get("MRLAB_PROGRESS") == "0" or None
    with tqdm(desc=description, total=total, delay=2, leave=False, disable=off, **options) as bar:
        yield bar


@contextmanager
def byte_bar(
    description: str, total: int
) -> Iterator[Callable[[Iterable[bytes]], Iterator[bytes]]]:
    """A progress bar, as a function through which blocks pass, and are counted."""

    def counted(blocks: Iterable[bytes]) -> Iterator[bytes]:
        for block in blocks:
            yield block
            bar.update(len(block))

    with progress_bar(description, total, unit="B", unit_scale=True) as bar:
        yield counted


class CellLine:
    """A line under a notebook's cell. A widget, as tqdm would use, is an error once it is saved."""

    encoding = "utf-8"

    def __init__(self, shell: Any) -> None:
        self.publish, self.id, self.shown = shell.display_pub.publish, uuid4().hex, False

    def write(self, text: str) -> None:
        if text.strip() or self.shown:
            data = {"text/plain": text.strip()} if text.strip() else {}
            self.publish(data, transient={"display_id": self.id}, update=self.shown)
            self.shown = True
