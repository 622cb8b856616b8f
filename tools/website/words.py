"""The words of the site and of the tables of labs, in the current language."""

from functools import cache
from pathlib import Path

from mrlab.messages import current_locale, deferred, read_catalogue

# The theme has no catalogue of its own, so ours translates its words too.
THEME = [
    deferred("Back to top"),
    deferred("Home"),
    deferred("Made with "),
    deferred("Next"),
    deferred("On this page"),
    deferred("Previous"),
    deferred("Skip to content"),
]


def say(words: str) -> str:
    return _translations(current_locale()).get(words, words)


@cache
def _translations(locale: str) -> dict[str, str]:
    return read_catalogue(Path(__file__).with_name(f"{locale}.po"))
