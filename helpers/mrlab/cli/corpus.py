"""`mrlab corpus`: the course's data, by name."""

import argparse

import mrlab
from mrlab.cli.arguments import Add
from mrlab.cli.output import show
from mrlab.messages import tr


def add_to(add: Add) -> None:
    parser = add("corpus", corpus, tr("list the corpora, or print the path of one"))
    parser.add_argument("name", nargs="?", metavar="NAME")


def corpus(options: argparse.Namespace, _: list[str]) -> None:
    from mrlab.corpora import catalogue

    if options.name:
        show([mrlab.corpus(options.name)])
    else:
        show(f"{name:16} {tr(entry['about'])}" for name, entry in catalogue().items())
