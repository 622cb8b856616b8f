"""Turn links between the repository's files into links between the site's pages."""

import posixpath
from pathlib import Path
from urllib.parse import unquote, urlsplit

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger

from mrlab.messages import LOCALES
from website.frame import pages_of
from website.pages import address, relative
from website.repository import source_link


def name_sections(_app: Sphinx, tree: nodes.document) -> None:
    """Give headings the anchors that they have on GitHub. Sphinx's own drop Chinese."""
    for section in tree.findall(nodes.section):
        if slug := section.get("slug"):
            section["ids"] = [slug]


def addresses(app: Sphinx) -> dict[str, str]:
    """Where each file is shown: in this edition if it is there, or else in another."""
    return {
        page.file: address(page.name, locale)
        for locale in [*LOCALES, app.config.language]
        for page in pages_of(app, locale).values()
    }


def resolve_links(app: Sphinx, tree: nodes.document) -> None:
    page, shown = pages_of(app)[app.env.docname], addresses(app)
    here = address(page.name, app.config.language)
    for link in list(tree.findall(nodes.reference)):
        url = urlsplit(link.get("refuri", ""))
        if url.scheme or url.netloc or not url.path:
            continue
        file = posixpath.normpath(posixpath.join(posixpath.dirname(page.file), unquote(url.path)))
        anchor = f"#{url.fragment}" if url.fragment else ""
        if file in shown:
            link["refuri"] = relative(shown[file], here) + anchor
        elif app.config.course and page.is_lab:  # a lab that it left out, or one of its files
            link.replace_self(link.children)
        elif not Path(app.config.checkout, file).exists():
            getLogger(__name__).warning(f"{page.file} links to {file}, which does not exist.")
        elif app.config.repository:
            link["refuri"] = source_link(app.config.repository, file) + anchor
        else:
            link.replace_self(_with_path(link, file))


def _with_path(link: nodes.reference, file: str) -> list[nodes.Node]:
    """A link's text and the file's path in a clone, for a site with no repository to link to."""
    if link.astext().strip("/") == file:
        return link.children
    return [*link.children, nodes.Text(" ("), nodes.literal(text=file), nodes.Text(")")]


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", name_sections, priority=100)  # before the contents are listed
    app.connect("doctree-read", resolve_links)
