"""argparse's own words, in the user's language. Python brings no translation of them."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from mrlab.host.patching import swapped
from mrlab.messages import deferred, tr

# All that it says to a user, as it asks gettext for them.
WORDS = (
    deferred("usage: "),
    deferred("positional arguments"),
    deferred("options"),
    deferred("show this help message and exit"),
    deferred("%(prog)s: error: %(message)s\n"),
    deferred("argument %(argument_name)s: %(message)s"),
    deferred("ambiguous option: %(option)s could match %(matches)s"),
    deferred("can't open '%(filename)s': %(error)s"),
    deferred("expected %s argument"),
    deferred("expected %s arguments"),
    deferred("expected at least one argument"),
    deferred("expected at most one argument"),
    deferred("expected one argument"),
    deferred("ignored explicit argument %r"),
    deferred("invalid %(type)s value: %(value)r"),
    deferred("invalid choice: %(value)r (choose from %(choices)s)"),
    deferred("not allowed with argument %s"),
    deferred("one of the arguments %s is required"),
    deferred("the following arguments are required: %s"),
    deferred("unrecognized arguments: %s"),
)


@contextmanager
def argparse_translated() -> Iterator[None]:
    """A context in which a parser is made and used in the user's language."""
    with swapped(argparse, "_", _gettext), swapped(argparse, "ngettext", _ngettext):
        yield


def _gettext(words: str) -> str:
    return tr(words) if words in WORDS else words


def _ngettext(one: str, many: str, count: int) -> str:
    return _gettext(one if count == 1 else many)
