"""What mrlab tells the user when something is wrong. Hadoop's workers import this too."""

from __future__ import annotations

import sys
from typing import TypeVar

from mrlab.messages import tr

Error = TypeVar("Error", bound="MrlabError")


class MrlabError(Exception):
    """A failure whose message says all that the user needs."""

    @classmethod
    def tr(cls: type[Error], message: str, /, **fields: object) -> Error:
        """The error with this message, in the user's language and with its fields filled in."""
        return cls(tr(message, **fields))

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback through our own code.
        return [f"{type(self).__name__}: {self}"]


class InputError(MrlabError):
    """A file, corpus or option can't be used."""


class JobError(MrlabError):
    """The job's own code caused the error."""


class NotModelledError(MrlabError):
    """The simulator can't promise Hadoop's result for this job."""


class HadoopError(MrlabError):
    """The cluster, or a command sent to it, failed."""


class HadoopUnavailableError(HadoopError):
    """This machine lacks Java or Hadoop's jars."""


def warn(message: str) -> None:
    print(tr("Warning: {message}", message=message), file=sys.stderr)
