"""All use of mrjob's private names. pyproject.toml pins mrjob: a new version is checked here.

This file is about jobs and protocols, and runner.py about mrjob's Hadoop runner.
"""

# ruff: noqa: SLF001

from __future__ import annotations

import json
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

from mrjob.options import _parse_raw_args
from mrjob.protocol import StandardJSONProtocol

# The functions in mrjob.job that declare mrjob's own options for a job.
OPTION_DECLARERS = ("_add_basic_args", "_add_job_args", "_add_runner_args", "_add_step_args")
# The methods of MRJob that call a job's code, and the variable in which each has its function.
LOOPS = {"map_pairs": "mapper", "_combine_or_reduce_pairs": "task"}


def command_line(job: Any) -> list[str]:
    """The arguments that the job was made with."""
    return list(job._cl_args)


def given_options(job: Any) -> list[tuple[str, str, list[str]]]:
    """The options among them, in order: each one's dest, its flag in full, and its values."""
    raw = _parse_raw_args(job.arg_parser, job._cl_args) if job._cl_args else []
    return [
        (dest, flag, [values] if isinstance(values, str) else values or [])
        for dest, flag, values in raw
        if flag
    ]


def file_options(job: Any) -> set[str]:
    """The dests of the options that add_file_arg has declared."""
    return set(job._file_arg_dests)


def task_options(job: Any) -> set[str]:
    """The dests of all the options that reach the job's tasks."""
    return set(job._passthru_arg_dests) | file_options(job)


class Call(NamedTuple):
    """What mrjob's loop was doing when a task failed."""

    function: Any = None  # the mapper, combiner or reducer
    keys: tuple[Any, ...] = ()  # the key in hand, if the loop had called anything
    hook: str = ""  # "init", "final" or "raw", if it had called one of those


def failed_call(error: BaseException) -> Call:
    """The call that raised the error, read from the variables of the loop in its traceback."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    loop = next((frame for frame in frames if frame.f_code.co_name in LOOPS), None)
    if loop is None:
        return Call()
    variables, call = loop.f_locals, Call(loop.f_locals.get(LOOPS[loop.f_code.co_name]))
    if loop is frames[-1]:
        return call
    called = frames[frames.index(loop) + 1].f_code
    names = (name for name, each in variables.items() if getattr(each, "__code__", None) is called)
    hooks = [
        name.rpartition("_")[2] for name in names if name.endswith(("_init", "_final", "_raw"))
    ]
    return Call(call.function, (variables.get("key"),), hooks[-1] if hooks else "")


def set_decoder(protocol: Any, loads: Callable[[bytes], Any]) -> None:
    """Make a JSON protocol read each key and value with `loads`."""
    protocol._loads = loads


class ReadableJSONProtocol(StandardJSONProtocol):
    r"""mrjob's JSON protocol, but it writes 开心 and not \u5f00\u5fc3."""

    _encoder = json.JSONEncoder(ensure_ascii=False)
    _decoder = json.JSONDecoder()

    def _loads(self, data: bytes) -> Any:
        text = data.decode()
        try:  # json.loads spends most of its time on white space, which a record seldom has
            value, end = self._decoder.raw_decode(text)
        except ValueError:
            return json.loads(text)
        return value if end == len(text) else json.loads(text)

    def _dumps(self, value: Any) -> bytes:
        return self._encoder.encode(value).encode()
