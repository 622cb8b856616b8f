"""`mrlab run` and `mrlab audit`: a job, its inputs and its options."""

import argparse
import sys
from contextlib import redirect_stdout
from typing import Any

import mrlab
from mrlab.cli.clashes import check_main_words, check_owners
from mrlab.cli.output import show
from mrlab.cli.paths import expand


def run(options: argparse.Namespace, rest: list[str]) -> None:
    from mrlab.cli.tables import run_to, table
    from mrlab.inputs import is_hdfs

    with redirect_stdout(sys.stderr):  # what a job prints is not part of the table
        inputs, more = _separate(options, rest)
    result = run_to(
        options.output,
        options.job,
        _expanded(inputs),
        encoding=options.encoding,
        engine=options.engine,
        **more,
    )
    if not is_hdfs(options.output):
        show(table(result))


def _separate(options: argparse.Namespace, words: list[str]) -> tuple[list[str], dict[str, Any]]:
    """A command line's inputs, and what else it has for mrlab.run."""
    from mrlab.cli import java
    from mrlab.planning.javafile import names_java
    from mrlab.planning.options import separate_inputs
    from mrlab.runner import find_job

    if names_java(options.job):
        check_main_words(options.words)
        return java.separate(words)
    check_owners(options.job, options.taken)
    inputs, args = separate_inputs(find_job(options.job), words)
    return inputs, {"args": args}


def _expanded(inputs: list[str]) -> list[str]:
    """No shell has turned *.txt into names on Windows, or where it stands in quotes."""
    return [path for pattern in inputs for path in expand(pattern)]


def audit(options: argparse.Namespace, rest: list[str]) -> int:
    from mrlab.planning.options import separate_inputs
    from mrlab.runner import find_job

    with redirect_stdout(sys.stderr):
        check_owners(options.job, options.taken)
        inputs, args = separate_inputs(find_job(options.job), rest)
    report = mrlab.audit(options.job, _expanded(inputs), args=args, encoding=options.encoding)
    show([report])
    return 1 if report.findings else 0
