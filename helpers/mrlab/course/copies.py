"""A student's own copy of the labs."""

import shutil
from pathlib import Path

from mrlab.errors import InputError, warn
from mrlab.host.folders import bundled, whole_file
from mrlab.messages import ENGLISH, LOCALES, current_locale, tr

JAVA = bundled("notebooks") / "java"


def labs(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9][0-9]-*.ipynb"))


def edition_folder() -> Path:
    """Where the labs in the user's language are stored."""
    locale = current_locale()
    return bundled("notebooks") / ("" if locale == ENGLISH else locale)


def copy_labs(folder: Path) -> tuple[int, int]:
    """Copy the labs that `folder` lacks. Returns how many were copied, and how many kept."""
    course = labs(edition_folder())
    try:
        copied = _copy_missing(course, folder)
        _copy_missing([*JAVA.glob("*.java"), JAVA / "cut_words.py"], folder / JAVA.name)
    except OSError as error:
        raise InputError(
            tr(
                "Can't copy the labs to {folder}: {reason}. When that is corrected, "
                "`mrlab init` adds those that are missing.",
                folder=folder,
                reason=error.strerror,
            )
        ) from None
    return copied, len(course) - copied


def _copy_missing(files: list[Path], folder: Path) -> int:
    """A file that is there may hold the student's work, so it stays."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [file for file in files if not (folder / file.name).exists()]
    for file in missing:
        with whole_file(folder / file.name) as draft:
            shutil.copyfile(file, draft)
    return len(missing)


def language_of(folder: Path) -> str:
    """A translated lab names its locale in its first cell."""
    notebooks = [lab.read_bytes() for lab in labs(folder)]
    translations = (name for name in LOCALES if name != ENGLISH)
    return next((t for t in translations if all(t.encode() in n for n in notebooks)), ENGLISH)


def warn_of_other_language(folder: Path) -> None:
    """Both editions have the same file names, and a lab that is there is never replaced."""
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
