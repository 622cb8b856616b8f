"""Build the web site of both editions and the manual, from the labs' stored outputs."""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from mrlab.language import choose_locale
from mrlab.messages import LOCALES
from website.pages import edition, folder
from website.repository import NAME, find_repository
from website.sources import gather

TOOLS = Path(__file__).resolve().parent


def build_edition(root: Path, locale: str, repository: str, scratch: Path) -> Path:
    """Sphinx keeps one language for the life of a process, so each edition has its own."""
    choose_locale(locale)
    source, html = scratch / "source", scratch / "html"
    gather(root, source)
    options = ["--quiet", "--fail-on-warning", "--conf-dir", TOOLS / "website"]
    options += ["--doctree-dir", scratch / "trees"]
    options += ["--define", f"course_root={root}", "--define", f"repository={repository}"]
    if subprocess.run([sys.executable, "-m", "sphinx", *options, source, html]).returncode:
        sys.exit(f"The edition {locale} has the faults above, so the site was not written.")
    return html


def build(root: Path, output: Path, repository: str) -> None:
    with TemporaryDirectory() as scratch:
        built = {}
        for locale in LOCALES:
            print("Building", locale, flush=True)
            built[locale] = build_edition(root, locale, repository, Path(scratch, locale))
        if output.exists():
            shutil.rmtree(output)
        for locale, html in built.items():
            shutil.copytree(html, output / folder(locale), dirs_exist_ok=True)


def problem(root: Path, output: Path, repository: str) -> str | None:
    if repository and not re.fullmatch(NAME, repository):
        return f"name the repository as OWNER/NAME, not as {repository}"
    is_empty = not output.exists() or (output.is_dir() and not any(output.iterdir()))
    if not (is_empty or (output / "searchindex.js").exists()):
        return f"{output} would be replaced, and it is not a site that was built before"
    files = [page.file for locale in LOCALES for page in edition(root, locale).values()]
    if missing := [file for file in files if not (root / file).exists()]:
        return f"{missing[0]} is missing: run `make notebooks`"
    return None


def main(argv: list[str] | None = None, root: Path = TOOLS.parent) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=root / "site", metavar="DIR")
    parser.add_argument(
        "--repository",
        metavar="OWNER/NAME",
        help="on GitHub, for links to Binder and to sources. "
        "The default is GITHUB_REPOSITORY, or else the git remote origin",
    )
    options = parser.parse_args(argv)
    repository = find_repository(root) if options.repository is None else options.repository
    if message := problem(root, options.output, repository):
        parser.error(message)
    build(root, options.output, repository)
    print("The site is in", options.output)
    if not repository:
        print("It has no links to Binder or GitHub. For those, give --repository OWNER/NAME.")


if __name__ == "__main__":
    main()
