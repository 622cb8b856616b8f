"""`mrlab lab`: open the labs in JupyterLab."""

import argparse
from pathlib import Path

from mrlab.cli.arguments import Add, add_locale
from mrlab.errors import InputError
from mrlab.messages import current_locale, deferred, tr

LAB = deferred("""\
Without DIR, it opens this folder if it holds labs, else a copy in ./mrlab-course.
Any other option, such as --no-browser or --port 8899, goes to JupyterLab.""")


def add_to(add: Add) -> None:
    usage = tr("mrlab lab [DIR] [JupyterLab's options]")
    parser = add("lab", lab, tr("open the labs in JupyterLab"), usage=usage, epilog=tr(LAB))
    add_locale(parser)


def lab(_: argparse.Namespace, words: list[str]) -> None:
    from mrlab.course.copies import labs, open_lab, warn_of_other_language

    named, jupyter_options = _separate_folder(words)
    if named and not named.is_dir():
        raise InputError.tr(
            "There is no folder {folder}. `mrlab init DIR` makes one.", folder=named
        )
    folder = named or Path("." if labs(Path()) else "mrlab-course")
    if not labs(folder):
        from mrlab.course.adding import add_labs

        add_labs(folder)
    if labs(folder / current_locale()):  # as in the checkout, which holds both editions
        folder /= current_locale()
    warn_of_other_language(folder)
    open_lab(folder, jupyter_options)


def _separate_folder(words: list[str]) -> tuple[Path | None, list[str]]:
    """The folder among the words, if one is named, and the words that are for JupyterLab."""
    for number, word in enumerate(words):
        if not word.startswith("-") and not (number and _takes_value(words[number - 1])):
            return Path(word), words[:number] + words[number + 1 :]
    return None, words


def _takes_value(word: str) -> bool:
    """Whether the next word belongs to this one, as 8899 does to --port."""
    from jupyterlab.labapp import LabApp

    return word.startswith("-") and "=" not in word and word.lstrip("-") not in LabApp.flags
