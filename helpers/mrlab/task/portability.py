"""What makes a task behave alike on every machine."""

from __future__ import annotations

import os
from typing import Any, NoReturn

from mrjob import protocol
from mrjob.job import MRJob

END_PROCESS = os._exit


def replacements() -> list[tuple[Any, str, Any]]:
    """Attributes to set while a job's code runs: (owner, name, value)."""
    task = os.getpid()

    def end_task(status: int) -> NoReturn:
        """Fail the task. os._exit would leave half an output, or end a notebook's kernel."""
        if os.getpid() != task:  # a process that the job has started
            END_PROCESS(status)
        raise SystemExit(status)

    return [
        (os, "_exit", end_task),
        # mrjob turns to ujson and its like where they are installed, and they write other bytes.
        (protocol, "JSONProtocol", protocol.StandardJSONProtocol),
        (protocol, "JSONValueProtocol", protocol.StandardJSONValueProtocol),
        (MRJob, "INTERNAL_PROTOCOL", protocol.StandardJSONProtocol),
        (MRJob, "OUTPUT_PROTOCOL", protocol.StandardJSONProtocol),
    ]
