"""A job's own options, the words in `args`, as the job's parser reads them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from mrjob.job import MRJob

from mrlab.errors import InputError
from mrlab.host.arguments import argparse_translated
from mrlab.messages import tr
from mrlab.planning.request import with_flags
from mrlab.planning.sidefiles import SideFiles
from mrlab.task import adapter

# Of mrjob's many options for its own runners, these mean the same here.
RUNNER_OPTIONS = {"jobconf", "cmdenv", "upload_files", "upload_dirs", "upload_archives"}


def parse(job_class: Any, args: Sequence[str]) -> Any:
    """The job, made with these arguments."""
    if {"-h", "--help"} & set(args):  # mrjob would print its own help and end the process
        raise InputError.tr(
            "{job} takes no --help. See `mrlab run --help`.", job=job_class.__name__
        )
    try:
        with argparse_translated():
            job = job_class(list(args))
    except ValueError as error:
        if not _raised_by_parser(error):
            raise
        raise InputError(_misplaced(error) or f"{job_class.__name__}: {error}") from None
    in_full = {flag for _, flag, _ in adapter.given_options(job)}
    for arg in args:
        name = arg.partition("=")[0]
        if name.startswith("--") and name != "--" and name not in in_full:
            raise InputError.tr(
                "{job} has no option {name}. Write it in full.", job=job_class.__name__, name=name
            )
    return job


def _misplaced(error: ValueError) -> str | None:
    """Advice for an option of mrlab that stands in `args`, if that caused the error."""
    unknown = re.escape(tr("unrecognized arguments: %s").partition("%s")[0])
    ours = "|".join(flag.removeprefix("--") for flag in with_flags())
    if found := re.search(rf"{unknown}(?:.* )?--({ours})(?![\w-])", str(error)):
        return tr(
            "--{option} is an option of mrlab, not of the job. In Python, take it out of args and "
            'write {option}="..." beside them. In the terminal, put it before --.',
            option=found[1],
        )
    return None


def _raised_by_parser(error: ValueError) -> bool:
    traceback = error.__traceback__
    while traceback and traceback.tb_next:
        traceback = traceback.tb_next
    return traceback is not None and traceback.tb_frame.f_globals["__name__"] == "mrjob.job"


def separate_inputs(job_class: Any, words: Sequence[str]) -> tuple[list[str], list[str]]:
    """A command line's inputs and options. Only the job knows which options take a value."""
    job = parse(job_class, words)
    options = [
        word for _, flag, values in adapter.given_options(job) for word in _spell(flag, values)
    ]
    return job.options.args, options


def for_tasks(job: Any, side_files: SideFiles) -> list[str]:
    """The options that tasks receive. A file that one names goes to the distributed cache."""
    if job.options.args:
        raise InputError.tr(
            "{word!r} is in args, but belongs to no option.", word=job.options.args[0]
        )
    args = []
    for dest, flag, values in adapter.given_options(job):
        if dest in adapter.file_options(job):
            args += _spell(flag, [side_files.add_option(value) for value in values])
        elif dest in adapter.task_options(job):
            args += _spell(flag, values)
        elif dest not in RUNNER_OPTIONS:
            raise InputError(_not_taken(dest, flag, values))
    return args


def _not_taken(dest: str, flag: str, values: list[str]) -> str:
    """The message for an option that mrlab does not take."""
    if dest == "runner" and values[0] in ("inline", "local"):
        return tr(
            "{flag} chooses one of mrjob's own runners. Leave it out: mrlab runs a job in its "
            'simulator, or on Hadoop with engine="hadoop".',
            flag=flag,
        )
    if dest == "runner":
        return tr(
            "{flag} chooses one of mrjob's own runners. To run the job on Hadoop, write "
            'engine="hadoop" in its place.',
            flag=flag,
        )
    if dest == "output_dir":
        return tr(
            "{flag} is for mrjob's own runners. In its place, write output={folder!r}.",
            flag=flag,
            folder=values[0],
        )
    if dest in mrjobs_defaults():
        return tr(
            "{flag} is for mrjob's own runners, and mrlab does not take it. Leave it out. On "
            "Hadoop, mrlab reads such options from your mrjob.conf.",
            flag=flag,
        )
    return tr(
        "{flag} would not reach the job's tasks, and mrlab does not take it. Declare "
        "a job's own options with add_passthru_arg or add_file_arg.",
        flag=flag,
    )


@cache
def mrjobs_defaults() -> dict[str, Any]:
    """The options that every job has, with their defaults."""
    return {name: value for name, value in vars(MRJob([]).options).items() if name != "args"}


def shares_an_option(job: Any) -> bool:
    """Whether its tasks take one of mrjob's own options, as after pass_arg_through."""
    return not mrjobs_defaults().keys().isdisjoint(adapter.task_options(job))


def _spell(flag: str, values: list[str]) -> list[str]:
    looks_like_option = len(values) == 1 and values[0].startswith("-")
    return [f"{flag}={values[0]}"] if looks_like_option else [flag, *values]
