"""Change part of this process for a while."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
    redirect_stderr,
    redirect_stdout,
)
from typing import Any


@contextmanager
def swapped(owner: Any, name: str, value: Any) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


def set_environment(variables: dict[str, str]) -> None:
    """Make these the environment. It changes only what differs, which is much quicker."""
    now = os.environ.copy()
    for name in now.keys() - variables.keys():
        del os.environ[name]
    os.environ.update({name: text for name, text in variables.items() if now.get(name) != text})


def case_preserved(names: Iterable[str]) -> AbstractContextManager[None]:
    """A context in which os.environ lists these names as given, and not in Windows' capitals."""
    if sys.platform != "win32":
        return nullcontext()
    given = {name.upper(): name for name in names}
    return swapped(os.environ, "decodekey", lambda name: given.get(name, name))


@contextmanager
def silence() -> Iterator[io.StringIO]:
    """A context that hides prints and gives their text, for a job that is run again."""
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
        yield printed
