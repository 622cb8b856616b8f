"""The pages of the manual that have a translation: NAME.zh_CN.md is written from NAME.md."""

import os
import re
from functools import cache
from pathlib import Path

from lab_tables import with_tables, without_tables
from mrlab.exercises.catalogue import course_labs
from mrlab.language import choose_locale
from mrlab.messages import ENGLISH, LOCALES, current_locale, read_catalogue
from mrlab.passages import in_markdown

ROOT = Path(__file__).resolve().parents[1]
PAGES = [
    page
    for pattern in ("README.md", "docs/student/*.md", "docs/lecturer/*.md")
    for page in sorted(ROOT.glob(pattern))
    if "." not in page.stem
]
NOTICE = "<!-- Written by `make catalogues`. Edit {source} or its catalogue. -->\n\n"
LINK = re.compile(r"\]\(([\w./-]*)(?:#([\w-]+))?\)")
CHOOSES_AN_EDITION = re.compile(r"^(\S*mrlab (?:init|lab|pack|teach) [^\s`]+)", re.M)


def catalogue_of(page: Path, locale: str) -> Path:
    name = page.relative_to(ROOT).as_posix().removeprefix("docs/")
    return (ROOT / "docs" / "locale" / locale / name).with_suffix(".po")


def translation_of(file: Path) -> Path:
    """The file in the current language, or itself if it has no translation."""
    if file.suffix == ".ipynb":
        return file.parent / current_locale() / file.name
    beside = file.with_suffix(f".{current_locale()}{file.suffix}")
    return beside if file in PAGES or beside.is_file() else file


def anchors(text: str) -> list[str]:
    """The anchor that GitHub gives each heading of a page."""
    headings = re.findall(r"(?m)^#+ (.+)", re.sub(r"(?s)```.*?```", "", text))
    return [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]


@cache
def _in_language(page: Path, locale: str) -> str:
    passages = read_catalogue(catalogue_of(page, locale))
    english = without_tables(page.read_text(encoding="utf-8"))
    return in_markdown(english, lambda passage: passages.get(passage, passage))


def translated(page: Path) -> str:
    """The page in the current language, with links and commands that lead to the same edition."""
    locale = current_locale()

    def link(found: re.Match[str]) -> str:
        file = (page.parent / found[1]).resolve() if found[1] else page
        if translation_of(file) == file:
            return found[0]
        target = Path(os.path.relpath(translation_of(file), page.parent)).as_posix()
        if not found[2]:
            return f"]({target})"
        english, other = (anchors(_in_language(file, each)) for each in (ENGLISH, locale))
        return f"]({target}#{dict(zip(english, other, strict=True)).get(found[2], found[2])})"

    text = LINK.sub(link, _in_language(page, locale))
    text = text.replace(f"[中文]({translation_of(page).name})", f"[English]({page.name})")
    text = CHOOSES_AN_EDITION.sub(rf"\1 --locale {locale}", text)
    text = re.sub(r"(?m)^make lab\b", f"MRLAB_LOCALE={locale} make lab", text)
    return NOTICE.format(source=page.name) + with_tables(text, course_labs())


def write_pages() -> None:
    """Write the tables of labs into the English pages, and then each page's translations."""
    choose_locale(ENGLISH)
    for page in PAGES:
        page.write_bytes(with_tables(page.read_text(encoding="utf-8"), course_labs()).encode())
    for locale in set(LOCALES) - {ENGLISH}:
        choose_locale(locale)
        for page in PAGES:
            translation_of(page).write_bytes(translated(page).encode())
