"""A confined kernel, for a teacher's own nbgrader assignments, whose cells all run in it."""

from pathlib import Path
from typing import Any

from jupyter_client.manager import AsyncKernelManager

from mrlab.grading.confinement import sandbox_for


class ConfinedKernel(AsyncKernelManager):
    """A kernel with no network, which nbgrader reaches through sockets in its scratch folder."""

    def __init__(self, course: Path, folder: Path, scratch: Path, **options: Any) -> None:
        super().__init__(**options)
        self.sandbox, self.folders = sandbox_for(course), (folder, scratch)
        self.transport, self.ip = "ipc", str(scratch / "kernel")
        self.connection_file = str(scratch / "kernel.json")
        if self.kernel_spec:
            self.kernel_spec.interrupt_mode = "message"  # a signal would end the sandbox

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        variables = self.sandbox.variables | {"NBGRADER_EXECUTION": "autograde"}
        command = self.sandbox.command(super().format_kernel_cmd(extra_arguments), *self.folders)
        return ["env", "-i", *(f"{name}={value}" for name, value in variables.items()), *command]
