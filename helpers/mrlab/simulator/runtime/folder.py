"""A task's working folder. Making one is slow, so the next task gets it if it is untouched."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from mrlab.host.folders import write_files
from mrlab.task.script import MODULE

LONG_AGO = (10**9, 10**9)  # so that any write shows in a file's time, however coarse the clock


class WorkingFolder:
    def __init__(self, files: Mapping[str, bytes], executable: bool) -> None:
        self.files, self.executable = files, executable
        self.folder: TemporaryDirectory[str] | None = None
        self.as_made: set[tuple[str, int, int]] = set()

    def fresh(self) -> Path:
        """A folder that holds the side files, and nothing else."""
        if not (self.folder and _state(self.folder.name) == self.as_made):
            self.close()
            self.folder = TemporaryDirectory(prefix="mrlab-task-", ignore_cleanup_errors=True)
            self._fill(Path(self.folder.name))
        return Path(self.folder.name)

    def _fill(self, folder: Path) -> None:
        write_files(folder, self.files)
        for name in self.files:
            os.utime(folder / name, LONG_AGO)
            if self.executable:
                (folder / name).chmod(0o755)
        self.as_made = _state(str(folder))

    def close(self) -> None:
        if self.folder:
            self.folder.cleanup()
            if Path(self.folder.name).exists():  # Windows can't remove a file that is still open
                _in_use.append(self.folder)
        self.folder = None


_in_use: list[TemporaryDirectory[str]] = []


@atexit.register
def _remove_those_in_use() -> None:
    """Remove the folders that had an open file. Freeing the job's objects closes it."""
    if _in_use:
        sys.modules.pop(MODULE, None)
        gc.collect()
    while _in_use:
        _in_use.pop().cleanup()


def _state(folder: str) -> set[tuple[str, int, int]]:
    try:
        return set(_entries(folder))
    except OSError:  # the task has removed or locked a part of it
        return {(folder, 0, 0)}


def _entries(folder: str) -> Iterator[tuple[str, int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            status = os.lstat(entry.path)  # on Windows, entry.stat() may be out of date
            yield entry.path, status.st_mode, status.st_mtime_ns
            if entry.is_dir(follow_symlinks=False):
                yield from _entries(entry.path)
