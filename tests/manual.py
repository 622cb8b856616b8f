"""The manual's pages, and the lab that "Add a lab" shows."""

import re
from pathlib import Path

from mrlab.exercises.catalogue import Lab

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def blocks(page, language):
    text = (ROOT / "docs" / "lecturer" / page).read_text(encoding="utf-8")
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


def add_the_example_lab(course):
    lab = Lab(course / "51-longest-word")
    lab.folder.mkdir(parents=True)
    for file, text in zip(
        [lab.source, lab.definitions], blocks("add-a-lab.md", "py(?:thon)?"), strict=True
    ):
        file.write_text(text, encoding="utf-8")
    return lab
