"""The setting in which a job is rerun hundreds of times: unheard, and quick to start."""

import io
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache

import mrjob.job
from mrjob.options import _add_runner_args

from mrlab.isolation import swapped


@contextmanager
def silence() -> Iterator[io.StringIO]:
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
        yield printed


@contextmanager
def quick_start() -> Iterator[None]:
    """Most of a small task's time goes on declaring mrjob's 100 runner options. Do that once."""

    def add_runner_args(parser: ArgumentParser) -> None:
        parser._add_container_actions(_runner_args())  # as ArgumentParser(parents=...) does

    with swapped(mrjob.job, "_add_runner_args", add_runner_args):
        yield


@cache
def _runner_args() -> ArgumentParser:
    parser = ArgumentParser(add_help=False)
    _add_runner_args(parser)
    return parser
