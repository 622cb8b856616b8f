"""A student's own copy of the labs: its notebooks, its language, and opening it."""

from pathlib import Path

from mrlab.errors import warn
from mrlab.messages import ENGLISH, LOCALES, current_locale, tr


def labs(folder: Path) -> list[Path]:
    """The notebooks of a copy."""
    return sorted(folder.glob("[0-9][0-9]-*.ipynb"))


def language_of(folder: Path) -> str:
    """The locale of a copy's labs. A translated lab names it in its first code cell."""
    notebooks = [lab.read_bytes() for lab in labs(folder)]
    translations = (name for name in LOCALES if name != ENGLISH)
    return next((t for t in translations if all(t.encode() in n for n in notebooks)), ENGLISH)


def warn_of_other_language(folder: Path) -> None:
    """Warn if the labs that were there, and stay, are not in the language that was asked for."""
    locale = current_locale()
    if locale not in (ENGLISH, language_of(folder)):
        warn(
            tr(
                "{folder} holds labs in another language, which stay as they are. "
                "For a new copy, run: mrlab init DIR --locale {locale}",
                folder=folder,
                locale=locale,
            )
        )


def open_lab(folder: Path, jupyter_options: list[str]) -> None:
    """Run JupyterLab in this process, at the first lab of `folder`."""
    from jupyterlab import labapp
    from jupyterlab_server import settings_utils, translations_handler

    locale = language_of(folder) if current_locale() == ENGLISH else current_locale()
    if locale != ENGLISH:
        # JupyterLab's default language. It has no option for that, and an override of its
        # settings misses the menus. What a student chooses under Settings still wins.
        for module in (labapp, settings_utils, translations_handler):
            vars(module)["SYS_LOCALE"] = locale
    first = f"--LabApp.default_url=/lab/tree/{labs(folder)[0].name}"
    root = f"--ServerApp.root_dir={folder.absolute()}"
    labapp.LabApp.launch_instance([root, first, *jupyter_options])
