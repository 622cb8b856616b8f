"""`mrlab pack`: the course for a room with no internet."""

import argparse
from pathlib import Path

from mrlab.cli.arguments import Add, add_course, add_locale
from mrlab.cli.output import show
from mrlab.messages import tr


def add_to(add: Add) -> None:
    parser = add("pack", pack, tr("pack the course for a room with no internet"))
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--spark", action="store_true", help=tr("with PySpark"))
    add_course(parser)
    add_locale(parser)


def pack(options: argparse.Namespace, _: list[str]) -> None:
    from mrlab.offline.pack import make_pack

    make_pack(options.folder, spark=options.spark, course=options.course)
    show(
        [
            tr(
                "Copy {folder} to each machine. In the copy, run: python install.py",
                folder=options.folder,
            )
        ]
    )
