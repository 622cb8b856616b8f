"""What each command does. Each imports what it needs, so that `--help` is instant."""

import argparse
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import mrlab
from mrlab.cli.clashes import check_main_words, check_owners
from mrlab.cli.output import show
from mrlab.cli.paths import expand
from mrlab.errors import InputError
from mrlab.messages import current_locale, plural, tr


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


def hadoop(options: argparse.Namespace, _: list[str]) -> int:
    from mrlab.hadoop import terminal
    from mrlab.hadoop.local import cluster, jars

    given = _node_options(options)
    if options.action == "env":
        show([terminal.shell_setup()])
    elif options.action == "fetch":
        jars.fetch_jars()
        jars.fetch_compiler()
        show([jars.jar_folder()])
    else:
        status = getattr(cluster, options.action)(**given)
        show([status])
        return int(options.action == "status" and not status)
    return 0


def _node_options(options: argparse.Namespace) -> dict[str, int | str]:
    allowed = {"start": ("nodes", "node"), "stop": ("node", "during")}.get(options.action, ())
    given = {n: v for n in ("nodes", "node", "during") if (v := getattr(options, n)) is not None}
    if wrong := [name for name in given if name not in allowed]:
        raise InputError(
            tr(
                "`mrlab hadoop {action}` does not take --{option}.",
                action=options.action,
                option=wrong[0],
            )
        )
    return {name: int(value) if str(value).isdecimal() else value for name, value in given.items()}


def doctor(options: argparse.Namespace, _: list[str]) -> int:
    checkup = mrlab.doctor()
    show([checkup])
    return 0 if checkup else 1


def corpus(options: argparse.Namespace, _: list[str]) -> None:
    from mrlab.corpora import catalogue

    if options.name:
        show([mrlab.corpus(options.name)])
    else:
        show(f"{name:16} {tr(entry['about'])}" for name, entry in catalogue().items())


def init(options: argparse.Namespace, _: list[str]) -> None:
    from mrlab.lessons.copies import copy_labs, warn_of_other_language

    copied, kept = copy_labs(options.folder)
    # A full stop after "." would read as the folder above.
    name = options.folder if options.folder.name else options.folder.absolute()
    show(
        [
            plural(
                copied,
                "Copied {count} lab to {folder}.",
                "Copied {count} labs to {folder}.",
                folder=name,
            )
        ]
    )
    if kept:
        show(
            [plural(kept, "Kept {count} lab that was there.", "Kept {count} labs that were there.")]
        )
    warn_of_other_language(options.folder)


def pack(options: argparse.Namespace, _: list[str]) -> None:
    from mrlab.offline.packing import make_pack

    make_pack(options.folder, spark=options.spark)
    show(
        [
            tr(
                "Copy {folder} to each machine. In the copy, run: python install.py",
                folder=options.folder,
            )
        ]
    )


def lab(_: argparse.Namespace, words: list[str]) -> None:
    from mrlab.lessons.copies import copy_labs, labs, open_lab, warn_of_other_language

    named, jupyter_options = _separate_folder(words)
    if named and not named.is_dir():
        raise InputError(
            tr("There is no folder {folder}. `mrlab init DIR` makes one.", folder=named)
        )
    folder = named or Path("." if labs(Path()) else "mrlab-course")
    if not labs(folder):
        copy_labs(folder)
    if labs(folder / current_locale()):  # as in the checkout, which holds both editions
        folder /= current_locale()
    warn_of_other_language(folder)
    open_lab(folder, jupyter_options)


def _separate_folder(words: list[str]) -> tuple[Path | None, list[str]]:
    """Only JupyterLab knows that 8899 belongs to --port, and that --no-browser takes nothing."""
    for number, word in enumerate(words):
        if not word.startswith("-") and not (number and _takes_value(words[number - 1])):
            return Path(word), words[:number] + words[number + 1 :]
    return None, words


def _takes_value(word: str) -> bool:
    from jupyterlab.labapp import LabApp

    return word.startswith("-") and "=" not in word and word.lstrip("-") not in LabApp.flags
