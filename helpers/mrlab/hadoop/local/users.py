"""Whether this system can keep other users out. Where it can't, the machine must have none."""

import os
import re
import socket
import sys
from contextlib import suppress
from inspect import isbuiltin
from pathlib import Path

from mrlab.errors import HadoopError, HadoopUnavailableError
from mrlab.host.folders import data_folder
from mrlab.messages import tr

PROC = Path("/proc")
LOOPBACK = "0100007F"  # 127.0.0.1 in Linux's tables
ANSWERS = {"yes": True, "y": True, "是": True, "no": False, "n": False, "否": False}


def socket_tables() -> list[Path]:
    return [table for name in ("tcp", "tcp6") if (table := PROC / "net" / name).exists()]


def can_tell_users() -> bool:
    """Whether a connection of ours is listed as ours. macOS has no list, and WSL 1 an empty one."""
    with (
        suppress(OSError),
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as client,
    ):
        ends = " ".join(f"{LOOPBACK}:{end.getsockname()[1]:04X}" for end in (client, server))
        rows = "".join(table.read_text() for table in socket_tables() * 2)
        row = re.search(rf"{ends} 01(?: +\S+){{3}} +(\d+) +\S+ [1-9]", rows)
        return bool(row and int(row[1]) == os.geteuid() and not _is_everyone())
    return False


def _is_everyone() -> bool:
    """Whether our user id is the one under which a container shows all users from outside."""
    with suppress(FileNotFoundError):
        knows_all = (PROC / "self/uid_map").read_text().split() == ["0", "0", str(2**32 - 1)]
        return not knows_all and os.geteuid() == int((PROC / "sys/kernel/overflowuid").read_text())
    return False


def make_private(folder: Path) -> None:
    """Make a folder that no other user can enter, whatever the modes of the files inside."""
    try:
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(0o700, exist_ok=True)
        folder.chmod(0o700)
    except PermissionError:
        raise HadoopError.tr(
            "{folder} must be yours alone. Name a folder of yours in MRLAB_DATA.", folder=folder
        ) from None


def require_private(folder: Path) -> None:
    if folder.stat().st_mode & 0o077:  # as on a Windows drive under WSL
        require_alone(tr("The disk of {folder} can't keep other users out.", folder=folder))


def require_alone(reason: str) -> None:
    """Ask once whether the machine is the user's alone, and go on only if it is."""
    if os.environ.get("MRLAB_SINGLE_USER") == "1":
        return
    danger = tr(
        "{reason} So anyone who can log in to this machine could use your Hadoop or Spark to "
        "read your files and run code as you.",
        reason=reason,
    )
    record = data_folder() / "single-user.txt"
    if not record.exists() and (answer := _ask(danger)) is not None:
        record.parent.mkdir(0o700, parents=True, exist_ok=True)
        record.write_text("yes\n" if answer else "no\n")
    if not (record.exists() and _meaning(record.read_text("utf-8-sig", "replace"))):
        raise HadoopUnavailableError.tr(
            "{danger} If you are its only user, set the environment variable "
            "MRLAB_SINGLE_USER to 1, or write yes in the file {record}.",
            danger=danger,
            record=record,
        )


def _meaning(answer: str) -> bool | None:
    return ANSWERS.get(answer.strip().lower())


def _ask(danger: str) -> bool | None:
    """Ask whether the user is alone. None if no one answers."""
    in_a_notebook = not isbuiltin(input)  # a kernel has an `input` of its own
    if not (in_a_notebook or (sys.stdin and sys.stdin.isatty())):
        return None  # standard input may be a job's data
    question = tr("{danger} Are you its only user? Type yes or no: ", danger=danger)
    if not in_a_notebook:  # standard output may be a job's result
        print(question, end="", file=sys.stderr, flush=True)
    try:
        return _meaning(input(question if in_a_notebook else ""))
    except (EOFError, NotImplementedError):  # the second, in a notebook that a program runs
        return None
