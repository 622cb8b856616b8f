"""Prove that a sandbox holds: a process in it tries files and listeners that we set up for it."""

import json
import os
import select
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from mrlab.host.patching import swapped
from mrlab.host.sandbox import Sandbox
from mrlab.messages import tr

SECRET = "MRLAB_PROBE"
SCRIPT = """\
import json, os, socket, sys
from pathlib import Path

secrets, outside, listeners, parent, variable = json.load(sys.stdin)

def works(action, *arguments):
    try:
        return bool(action(*arguments))
    except OSError:
        return False

def send(family, kind, address):
    client = socket.socket(family, kind)
    client.connect(address if isinstance(address, str) else tuple(address))
    client.send(b"probe")

Path("own").write_text("probe")
works(Path(outside).write_text, "probe")
for listener in listeners:
    works(send, *listener)
found = [path for path in secrets if works(Path(path).read_bytes)]
if parent > 2 and works(lambda: os.kill(parent, 0) is None):  # 1 and 2 are the sandbox's own
    found.append("kill")
if variable in os.environ:
    found.append("os.environ")
print(json.dumps(found))
"""


def why_not_confined(sandbox: Sandbox, secrets: Sequence[Path] = ()) -> str:
    """Why the sandbox does not hold, or lets one of these files be read. Empty if all is well."""
    if sys.platform != "linux":
        return tr("This system is not Linux.")
    try:
        reached = _reached(sandbox, secrets)
    except FileNotFoundError:
        return tr("The program bwrap is not installed.")
    except subprocess.CalledProcessError as error:
        return tr("bwrap could not start Python: {error}", error=error.stderr.strip())
    if reached:
        return tr("A confined process could still reach: {what}.", what=", ".join(reached))
    return ""


def _reached(sandbox: Sandbox, secrets: Sequence[Path]) -> list[str]:
    with ExitStack() as stack:
        # In /tmp, since the path of a Unix socket must be short.
        top = Path(stack.enter_context(TemporaryDirectory(dir="/tmp")))
        (own := top / "own").mkdir()
        (secret := top / "secret").write_text("probe")
        listeners = {name: stack.enter_context(each) for name, each in _listeners(top)}
        order = [
            [str(path) for path in [secret, *secrets]],
            str(written := top / "written"),
            [(each.family, each.type, _address(each)) for each in listeners.values()],
            os.getpid(),
            SECRET,
        ]
        command = sandbox.command([sys.executable, "-I", "-c", SCRIPT], own, own)
        with swapped(os, "environ", os.environ | {SECRET: "probe"}):
            variables = sandbox.variables
        done = subprocess.run(
            command,
            input=json.dumps(order),
            env=variables,
            capture_output=True,
            text=True,
            check=True,
        )
        called, _, _ = select.select(listeners.values(), [], [], 0)
        heard = [name for name, listener in listeners.items() if listener in called]
        return [*json.loads(done.stdout), *heard, *([str(written)] if written.exists() else [])]


def _listeners(folder: Path) -> Iterator[tuple[str, socket.socket]]:
    kinds: list[tuple[str, int, int, str | tuple[str, int]]] = [
        ("TCP", socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        ("UDP", socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        ("AF_UNIX", socket.AF_UNIX, socket.SOCK_STREAM, str(folder / "socket")),
        ("abstract AF_UNIX", socket.AF_UNIX, socket.SOCK_STREAM, f"\0{folder}"),
    ]
    for name, family, kind, address in kinds:
        listener = socket.socket(family, kind)
        listener.bind(address)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        yield name, listener


def _address(listener: socket.socket) -> object:
    address = listener.getsockname()
    return address.decode() if isinstance(address, bytes) else address
