"""Standard output, which may be closed or lead to a full disk."""

import errno
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from mrlab.errors import MrlabError

# Windows reports a pipe that nobody reads as an invalid argument.
NO_READER = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def show(lines: Iterable[object]) -> None:
    if sys.stdout is None:
        raise MrlabError.tr("Can't write to standard output: it is closed.")
    try:
        sys.stdout.writelines(f"{line}\n" for line in lines)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more as it exits, and would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno in NO_READER:  # the reader has had enough, which is no fault
            raise BrokenPipeError from None
        raise MrlabError.tr(
            "Can't write to standard output: {cause}.", cause=error.strerror
        ) from None


def folder_name(folder: Path) -> Path:
    """A folder as a sentence may end with it. A full stop after "." would read as the one above."""
    return folder if folder.name else folder.absolute()
