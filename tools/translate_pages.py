"""The pages of the manual that have a translation: NAME.zh_CN.md is written from NAME.md."""

import os
import re
from pathlib import Path

from mrlab.language import choose_locale
from mrlab.messages import ENGLISH, LOCALES, catalogue, current_locale
from mrlab.passages import in_markdown

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / name for name in ("README.md", "docs/offline.md", "docs/teaching.md", "docs/windows.md")
]
NOTICE = "<!-- Written by `make catalogues`. Edit {source} or its catalogue. -->\n\n"
CHOOSES_AN_EDITION = re.compile(r"^(\S*mrlab (?:init|lab|pack|teach) [^\s`]+)", re.M)


def translation_of(file: Path) -> Path:
    if file.suffix == ".ipynb":
        return file.parent / current_locale() / file.name
    beside = file.with_suffix(f".{current_locale()}{file.suffix}")
    return beside if file in PAGES or beside.is_file() else file


def translated(page: Path) -> str:
    """Its links and commands lead to the same edition."""

    def link(found: re.Match[str]) -> str:
        file = (page.parent / found[1]).resolve() if found[1] else page
        if translation_of(file) == file:
            return found[0]
        target = Path(os.path.relpath(translation_of(file), page.parent)).as_posix()
        return f"]({target})"  # with no anchor, since the headings differ

    passages, locale = catalogue(f"pages/{page.stem}"), current_locale()
    text = in_markdown(page.read_text(encoding="utf-8"), lambda each: passages.get(each, each))
    text = re.sub(r"\]\(([\w./-]*)(?:#[\w-]+)?\)", link, text)
    text = text.replace(f"[中文]({translation_of(page).name})", f"[English]({page.name})")
    text = CHOOSES_AN_EDITION.sub(rf"\1 --locale {locale}", text)
    text = re.sub(r"(?m)^make lab\b", f"MRLAB_LOCALE={locale} make lab", text)
    return NOTICE.format(source=page.name) + text


def write_pages() -> None:
    for locale in set(LOCALES) - {ENGLISH}:
        choose_locale(locale)
        for page in PAGES:
            translation_of(page).write_bytes(translated(page).encode())
