"""Choose the language of a notebook or a command."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from mrlab.errors import InputError
from mrlab.messages import ENGLISH, LOCALES, VARIABLE, current_locale, tr


def set_locale(locale: str) -> None:
    """Give messages and charts in "en" or "zh_CN", here and in the programs that you start.

    For Chinese, Matplotlib also gets a font that has it, for the charts that you draw yourself.
    """
    choose_locale(locale)
    if locale != ENGLISH:
        import matplotlib

        from mrlab.trace.views.style import font_families

        matplotlib.rcParams["font.family"] = font_families()


def choose_locale(locale: str) -> None:
    """Set the language of messages, for this process and those that it starts."""
    if locale not in LOCALES:
        message = tr(
            "There is no locale {locale!r}. --locale and MRLAB_LOCALE take one of: {known}.",
            locale=locale,
            known=", ".join(LOCALES),
        )
        raise InputError(message)
    os.environ[VARIABLE] = locale


@contextmanager
def in_locale(locale: str) -> Iterator[None]:
    before = current_locale()
    choose_locale(locale)
    try:
        yield
    finally:
        choose_locale(before)


def in_language_of(assignment: Any) -> AbstractContextManager[None]:
    """The locale in which an assignment is handed out and marked, whatever the teacher's is."""
    return in_locale(assignment["metadata"]["mrlab"].get("locale", ENGLISH))
