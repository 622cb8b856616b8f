"""What a %%hadoop cell does."""

from typing import Any

from mrlab.errors import HadoopUnavailableError
from mrlab.hadoop.errors import brief_interrupts
from mrlab.hadoop.targets import require_hadoop
from mrlab.host.cells import run_body
from mrlab.messages import tr


def run_if_hadoop_can(cell: str, shell: Any) -> Any:
    """Run a %%hadoop cell in the notebook's namespace, and return its last expression."""
    __tracebackhide__ = True  # IPython then shows the cell's frames, and not ours
    try:
        with brief_interrupts():  # the first download
            require_hadoop()
    except HadoopUnavailableError as reason:
        print(tr("Skipped: this cell needs Hadoop. The rest of the lab works without it."))
        print(reason)
        return None
    return run_body("hadoop", cell, shell)
