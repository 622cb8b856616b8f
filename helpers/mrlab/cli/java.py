"""The command line of a Java job. Unlike an MRJob, it has no parser that could be asked."""

import argparse
from typing import Any

from mrlab.errors import InputError
from mrlab.host.arguments import argparse_translated
from mrlab.messages import tr


def separate(words: list[str]) -> tuple[list[str], dict[str, Any]]:
    """The inputs, and `args`, `files` and `jobconf` for mrlab.run."""
    end = words.index("--args") if "--args" in words else len(words)
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--files", action="append", default=[])
    parser.add_argument("--jobconf", "-D", action="append", default=[])
    with argparse_translated():
        try:
            options, inputs = parser.parse_known_args(words[:end])
        except argparse.ArgumentError as error:
            raise InputError(str(error)) from None
    if unknown := next((word for word in inputs if word.startswith("-")), None):
        raise InputError(
            tr(
                "mrlab has no option {option}. Put the main's own words after --args.",
                option=unknown,
            )
        )
    files = [each for paths in options.files for each in paths.split(",") if each]
    return inputs, {
        "args": words[end + 1 :],
        "files": _files(files),
        "jobconf": dict(map(_setting, options.jobconf)),
    }


def _files(specs: list[str]) -> dict[str, bytes]:
    from mrlab.planning.sidefiles import SideFiles

    side_files = SideFiles({})
    for spec in specs:
        side_files.add(spec)
    return side_files.files


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise InputError(tr("--jobconf takes NAME=VALUE, not {text!r}.", text=text))
    return name, value
