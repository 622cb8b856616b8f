"""`mrlab init`: make a student's copy of the labs."""

import argparse
from pathlib import Path

from mrlab.cli.arguments import Add, add_locale
from mrlab.cli.output import show
from mrlab.messages import plural, tr


def add_to(add: Add) -> None:
    parser = add("init", init, tr("copy the labs to a folder, keeping any that are there"))
    parser.add_argument("folder", type=Path, metavar="DIR")
    add_locale(parser)


def init(options: argparse.Namespace, _: list[str]) -> None:
    from mrlab.course.copies import copy_labs, warn_of_other_language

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
