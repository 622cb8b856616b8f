"""Which files of the repository are pages, and where each edition has them."""

import posixpath
from dataclasses import dataclass
from pathlib import Path

from mrlab.course.copies import labs
from mrlab.messages import ENGLISH

HOME = "index"


@dataclass(frozen=True)
class Page:
    name: str  # the same in every edition, so that the language switch keeps the page
    file: str  # its path in the repository
    locale: str  # the language of that file

    @property
    def is_lab(self) -> bool:
        return self.file.endswith(".ipynb")


def edition(root: Path, locale: str) -> dict[str, Page]:
    """The pages in reading order. Where there is no translation, an edition has the English."""
    pages = [_page(root, file, locale) for file in [root / "README.md", *_manual(root)]]
    for lab in labs(root / "notebooks"):
        file = posixpath.join("notebooks", folder(locale), lab.name)
        pages.append(Page(f"notebooks/{lab.stem}", file, locale))
    return {page.name: page for page in pages}


def folder(locale: str) -> str:
    """English is at the top, both of the site and of notebooks/."""
    return "" if locale == ENGLISH else locale


def address(name: str, locale: str) -> str:
    return posixpath.join(folder(locale), f"{name}.html")


def relative(target: str, start: str) -> str:
    """Every link is relative, so the site works under any path."""
    return posixpath.relpath(f"/{target}", posixpath.dirname(f"/{start}"))


def _manual(root: Path) -> list[Path]:
    """In the order of the table at the README's end, and then those that it does not name."""
    readme = (root / "README.md").read_text(encoding="utf-8")

    def place(file: Path) -> tuple[bool, int, str]:
        position = readme.rfind(f"(docs/{file.name})")
        return position < 0, position, file.name

    return sorted((file for file in root.glob("docs/*.md") if "." not in file.stem), key=place)


def _page(root: Path, english: Path, locale: str) -> Page:
    name = f"docs/{english.stem}" if english.parent != root else HOME
    translated = english.with_suffix(f".{locale}.md")
    file, language = (translated, locale) if translated.exists() else (english, ENGLISH)
    return Page(name, file.relative_to(root).as_posix(), language)


def notebook_file(lab, locale: str) -> str:
    return posixpath.join("notebooks", folder(locale), f"{lab.name}.ipynb")
