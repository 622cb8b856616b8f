"""`mrlab doctor`: check the set-up."""

import argparse

import mrlab
from mrlab.cli.arguments import Add
from mrlab.cli.output import show
from mrlab.messages import tr


def add_to(add: Add) -> None:
    add("doctor", doctor, tr("check the whole set-up"))


def doctor(options: argparse.Namespace, _: list[str]) -> int:
    checkup = mrlab.doctor()
    show([checkup])
    return 0 if checkup else 1
