"""A job that is rerun hundreds of times goes unheard."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout


@contextmanager
def silence() -> Iterator[io.StringIO]:
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
        yield printed
