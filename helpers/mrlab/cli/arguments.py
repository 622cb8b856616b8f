"""What the commands' parsers have in common."""

import argparse
from collections.abc import Callable

from mrlab.messages import tr

Add = Callable[..., argparse.ArgumentParser]  # add(name, function, summary) gives its parser


def add_locale(parser: argparse.ArgumentParser) -> None:
    about = tr("the labs' language: en, or zh_CN for Chinese")
    parser.add_argument("--locale", metavar="L", help=about)
