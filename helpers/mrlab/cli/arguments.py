"""What the commands' parsers have in common."""

import argparse
from collections.abc import Callable
from pathlib import Path

from mrlab.messages import tr

Add = Callable[..., argparse.ArgumentParser]  # add(name, function, summary) gives its parser


def add_course(parser: argparse.ArgumentParser) -> None:
    about = tr("your own course, in place of mrlab's")
    parser.add_argument("--course", type=Path, metavar="FOLDER", help=about)


def add_locale(parser: argparse.ArgumentParser) -> None:
    about = tr("the labs' language: en, or zh_CN for Chinese")
    parser.add_argument("--locale", metavar="L", help=about)
