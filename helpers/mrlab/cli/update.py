"""`mrlab update`."""

from mrlab.cli.arguments import Add


def add_to(add: Add) -> None:
    pass
