"""A confined kernel, for a teacher's own nbgrader assignments, whose cells all run in it."""

from pathlib import Path
from typing import Any

from jupyter_client.manager import AsyncKernelManager

from mrlab.host.sandbox import Sandbox


def confined_manager(sandbox: Sandbox, folder: Path, scratch: Path) -> type[AsyncKernelManager]:
    """The manager of a kernel with no network, which it reaches through sockets in `scratch`."""

    class ConfinedManager(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options)
            self.transport, self.ip = "ipc", str(scratch / "kernel")
            self.connection_file = str(scratch / "kernel.json")
            if self.kernel_spec:
                self.kernel_spec.interrupt_mode = "message"  # a signal would end the sandbox

        def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
            variables = sandbox.variables | {"NBGRADER_EXECUTION": "autograde"}
            command = sandbox.command(super().format_kernel_cmd(extra_arguments), folder, scratch)
            return ["env", "-i", *(f"{name}={text}" for name, text in variables.items()), *command]

    return ConfinedManager
