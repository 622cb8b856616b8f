"""A lab's title, headings, figures and formulas as slides, taken from the lab's page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

from website.frame import pages_of


@dataclass
class Slide:
    kind: str  # title, heading or figure
    heading: str
    anchor: str  # of its section in the lab
    parts: list[Tag] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)


def slides_of(html: str) -> Iterator[Slide]:
    article = html[html.index("<article") : html.index("</article>")]
    # Coloured code is most of a page's tags, and parsing it would slow the whole build by a fifth.
    lab = BeautifulSoup(re.sub(r"(?s)<pre>.*?</pre>", "", article), "html.parser")
    for mark in lab.select(".headerlink"):
        mark.extract()
    for part in lab.select("section > h1, section > h2, img, .formula"):
        section = part.find_parent("section")
        place = section.find(["h1", "h2", "h3", "h4"]).get_text(), section["id"]
        if part.name == "h1":
            yield Slide("title", *place, parts=_question_and_aims(section))
        elif part.name == "h2":
            yield Slide("heading", *place, topics=[h.get_text() for h in section.select("h3")])
        else:
            part.attrs.pop("style", None)  # its width on the page
            yield Slide("figure", *place, parts=[part])


def _question_and_aims(section: Tag) -> list[Tag]:
    found = [section.find(name, recursive=False) for name in ("p", "ul")]
    return [part for part in found if part]


def decks(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    for page in pages_of(app).values():
        if page.is_lab:
            html = (app.outdir / f"{page.name}.html").read_text(encoding="utf-8")
            context = {"slides": list(slides_of(html)), "lab": page.name}
            yield f"slides/{PurePosixPath(page.name).name}", context, "slides.html"


def setup(app: Sphinx) -> None:
    app.connect("html-collect-pages", decks)
