"""A result in the terminal: its table, and its part files if a folder was named."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from itertools import chain
from typing import Any

import mrlab
from mrlab.cli.output import show
from mrlab.errors import MrlabError
from mrlab.host.jsontext import READABLE, holds_pairs, make_encoder
from mrlab.inputs import is_hdfs
from mrlab.planning.plan import read_json
from mrlab.result import Result, check_output_folder, finished
from mrlab.result.finished import FinishedJob, FinishedStep, Table
from mrlab.result.rows import text_rows

_pieces = make_encoder(READABLE, default=repr)


def run_to(job: Any, inputs: Any, output: str | None = None, **options: Any) -> Result:
    """Run a job, and put its part files in the folder `output`, if there is one."""
    local = None if is_hdfs(output) else output
    if local:
        check_output_folder(local)
    with redirect_stdout(sys.stderr):  # what a job prints is not part of the table
        result = mrlab.run(job, inputs, output=output if is_hdfs(output) else None, **options)
    if result.job_ids:
        print(finished(result).summary(), file=sys.stderr)
    try:
        if local:
            result.save(local)
    except MrlabError:
        show(table(result))  # the run may have been long, so its result is not lost
        raise
    return result


def table(result: Result) -> Iterable[str]:
    """The rows to print. A result in memory is decoded first, so that an error prints no row."""
    job = finished(result)
    return list(_rows(job)) if job.steps[-1].is_fetched else _rows(job)


def _rows(job: FinishedJob) -> Iterator[str]:
    last = job.steps[-1]
    if last.is_java:
        yield from text_rows(last)
    elif job.table == Table() and last.step.read_output is read_json:
        for block in last.blocks():
            yield from _json_block(last, block)
    else:
        # A table that sorts its rows needs them all.
        batches = last.batches() if job.table.rows is list else [job.rows()]
        yield from _joined(chain.from_iterable(batches))


def _json_block(step: FinishedStep, block: dict[str, bytes]) -> Iterable[str]:
    try:
        return [text for lines in block.values() for text in _json_rows(lines)]
    except ValueError:  # the pairs will say which line is wrong
        return _joined(step.decode(block))


def _joined(rows: Iterable[Any]) -> Iterator[str]:
    return ("\t".join(map(_cell, row)) for row in rows)


def _json_rows(part: bytes) -> Iterator[str]:
    """The rows of JSON lines, many at a time. With no escapes, a text only loses its quotes."""
    stream = io.BytesIO(part)
    while lines := stream.read(2**10) + stream.readline():
        if b"\\" in lines or not holds_pairs(lines):
            yield from _joined(map(read_json, lines.splitlines()))
        else:
            text = f"\n{lines.decode()}".replace('\n"', "\n").replace('"\n', "\n")
            yield text.replace('"\t', "\t").replace('\t"', "\t")[1:-1]


def _cell(value: Any) -> str:
    """A value in a row: text as it is, and JSON for all else or for text that breaks the row."""
    if isinstance(value, str) and not ("\t" in value or "\n" in value or "\r" in value):
        return value
    return "".join(_pieces(value, 0))
