"""An option that both mrlab and the job take, such as --output. Its place must say whose it is."""

import argparse
from contextlib import suppress
from typing import Any

from mrlab.errors import InputError
from mrlab.messages import tr


class Ours(argparse.Action):
    """It keeps the value, and notes the option if it stands among the job's, after JOB."""

    def __call__(self, parser: Any, options: Any, value: Any, flag: str | None = None) -> None:
        setattr(options, self.dest, value)
        if getattr(options, "job", None):
            options.taken = [*options.taken, flag]


def check_owners(job: str, taken: list[str]) -> None:
    """`taken` are the options that were noted so."""
    from mrlab.planning.javafile import names_java
    from mrlab.runner import find_job

    if not taken or names_java(job):
        return
    file = find_job(job)
    with file.blamed(), file.loaded() as module:
        flags = _flags(getattr(module, file.class_name))
    for flag in taken:
        if flag in flags:
            raise InputError(
                tr(
                    "{flag} is an option of both mrlab and {job}. For the job's, end the line "
                    "with: -- {flag} VALUE. For mrlab's, put it before {file}.",
                    flag=flag,
                    job=file.class_name,
                    file=job,
                )
            )


def check_main_words(words: list[str]) -> None:
    """A Java job has no parser to ask, so what follows --args may be its main's."""
    after = words[words.index("--args") :] if "--args" in words else []
    for flag in (word.partition("=")[0] for word in after):
        if flag in ("--encoding", "--output"):
            raise InputError(
                tr(
                    "{flag} is an option of mrlab, and stands among the main's words. For the "
                    "main's, write -- after --args. For mrlab's, put it before --args.",
                    flag=flag,
                )
            )


def _flags(job_class: Any) -> list[str]:
    """With no arguments, a job that needs some fails, but only after it has declared them."""
    job = job_class.__new__(job_class)
    with suppress(Exception, SystemExit):
        job.__init__([])
    parser = getattr(job, "arg_parser", argparse.ArgumentParser())
    return list(parser._option_string_actions)  # noqa: SLF001 (argparse lists them nowhere else)
