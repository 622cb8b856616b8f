"""Work out what an update changes in a student's copy. Nothing here writes."""

import json
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mrlab.course.editions import as_json
from mrlab.course.updating.merge import Cell, Merged, Notebook, digests, merge
from mrlab.course.updating.source import Handout
from mrlab.exercises.catalogue import LITTER
from mrlab.exercises.record import CHECKS, RECORD, Edition, sha256
from mrlab.messages import tr

A_LAB = 1 / 3  # a notebook with this share of a lesson's cells is that lab


class Change(NamedTuple):
    """A file to write or, if `after` is None, to delete."""

    name: str
    before: bytes | None
    after: bytes | None
    new_name: str | None = None


@cache
def released() -> dict[str, Any]:
    """What the releases before format 3 handed out, as their copies keep no record of it."""
    record: dict[str, Any] = json.loads(Path(__file__).with_name("released.json").read_bytes())
    return record


def released_lessons() -> list[list[str]]:
    return [lesson.split() for lessons in released()["lessons"].values() for lesson in lessons]


def read_file(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def share(cells: list[Cell], lesson: list[str]) -> float:
    """How much of a lesson a notebook holds. One cell, such as `import mrlab`, is nothing."""
    shared = set(digests(cells)) & set(lesson)
    return len(shared) / len(set(lesson)) if len(shared) > 1 else 0


@dataclass
class Copy:
    """A student's folder. One from before format 3 has no edition."""

    folder: Path
    edition: Edition | None
    data: dict[str, bytes]  # of each notebook, by the name of its file
    notebooks: dict[str, Notebook]  # those that can be read

    def is_untouched(self, name: str, data: bytes) -> bool:
        """Whether a file is byte for byte as it was handed out."""
        ours = [self.edition.files.get(name)] if self.edition else released()["files"]
        return sha256(data) in ours

    def released_locale(self) -> str | None:
        """The language of most of the notebooks that a release handed out, if there are any."""
        votes = Counter(
            locale
            for notebook in self.notebooks.values()
            for locale, lessons in released()["lessons"].items()
            if any(share(notebook.cells, lesson.split()) > A_LAB for lesson in lessons)
        )
        return max(votes, key=votes.__getitem__, default=None)


@dataclass
class Plan:
    """The changes that bring a copy up to a handout, in a safe order, and what to say of them."""

    copy: Copy
    handout: Handout
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # notebooks that can't be updated

    def __post_init__(self) -> None:
        old, files = self.copy.edition, self.handout.files
        renamed = self._renamed()
        staying = {name.casefold() for name in [*files, RECORD, *renamed.values()]}
        for name in dict.fromkeys([*(old.files if old else self._dropped()), *self._checks()]):
            if name.casefold() not in staying:
                self._remove(name)
        for name in files:
            if name in self.handout.lessons:
                self._notebook(name, renamed.get(name, name))
            else:
                self._file(name, name)
        if any(change.name.startswith(f"{CHECKS}/") for change in self.changes):
            self.notes.append(tr("{name}: updated.", name=CHECKS))
        new = self.handout.edition
        # Last, since it tells which files are ours for as long as any is left to change.
        if not old or (old.course, old.files) != (new.course, new.files):
            self.changes.append(Change(RECORD, self._read(RECORD), new.as_json()))

    def _read(self, name: str) -> bytes | None:
        return read_file(self.copy.folder / name)

    def _dropped(self) -> list[str]:
        """The labs of a release whose numbers the handout lacks."""
        numbers = {name[:3] for name in self.handout.lessons}
        return [
            name
            for name, notebook in self.copy.notebooks.items()
            if name[:2].isdigit()
            and name[:3] not in numbers
            and any(share(notebook.cells, each) > A_LAB for each in released_lessons())
        ]

    def _checks(self) -> list[str]:
        folder = self.copy.folder
        names = [p.relative_to(folder) for p in sorted((folder / CHECKS).rglob("*")) if p.is_file()]
        return [name.as_posix() for name in names if not any(map(LITTER.fullmatch, name.parts))]

    def _renamed(self) -> dict[str, str]:
        """For each lab whose notebook is missing, the one file that holds it by another name."""
        lessons = {name: digests(cells) for name, cells in self.handout.lessons.items()}
        found: dict[str, list[str]] = {name: [] for name in lessons if name not in self.copy.data}
        for name, notebook in self.copy.notebooks.items():
            if found and name not in lessons and not _is_assignment(notebook):
                shares = {lab: share(notebook.cells, lessons[lab]) for lab in lessons}
                best = max(shares, key=lambda lab: (shares[lab], lab in found))
                if best in found and shares[best] > A_LAB:
                    found[best].append(name)
        found = {lab: list(filter(self._was_lab, names)) or names for lab, names in found.items()}
        return {lab: names[0] for lab, names in found.items() if len(names) == 1}

    def _was_lab(self, name: str) -> bool:
        return self.copy.edition is not None and name in self.copy.edition.files

    def _remove(self, name: str) -> None:
        if (data := self._read(name)) is None:
            return
        is_check = name.startswith(f"{CHECKS}/")
        if is_check or self.copy.is_untouched(name, data):
            self.changes.append(Change(name, data, None))
            self.notes += [] if is_check else [tr("{name}: removed from the course.", name=name)]
        else:
            self.notes.append(tr("{name}: removed from the course. Yours stays.", name=name))

    def _file(self, name: str, place: str) -> None:
        """Plan to write a file of the handout. If the student edited it, it goes beside theirs."""
        before, after = self._read(place), self.handout.files[name]
        if before == after:
            return
        if name.startswith(f"{CHECKS}/"):
            self.changes.append(Change(name, before, after))
        elif before is None or self.copy.is_untouched(name, before):
            self.changes.append(Change(place, before, after))
            if place != name:
                note = tr("{name}: yours stays. The new one is {new}.", name=name, new=place)
            elif before is None:
                note = tr("{name}: added.", name=name)
            else:
                note = tr("{name}: updated.", name=name)
            self.notes.append(note)
        elif not self.copy.is_untouched(name, after):
            self._file(name, f"{place}.new")

    def _notebook(self, name: str, mine: str) -> None:
        """Plan to update the lab `name`, which the copy has in the file `mine`."""
        before, after = self.copy.data.get(mine), self.handout.files[name]
        if before is None:
            return self._file(name, name)
        notebook, old = self.copy.notebooks.get(mine), self.copy.edition
        if not notebook or _is_assignment(notebook):
            return self.skipped.append(mine)
        labs = [Path(file).stem for file in (mine, name)]
        earlier = [[id[:8] for id in old.labs[lab]] for lab in labs if old and lab in old.labs]
        earlier += [each for each in released_lessons() if share(notebook.cells, each) > A_LAB]
        merged = merge(notebook.cells, self.handout.lessons[name], earlier)
        if not self.copy.is_untouched(mine, before):
            after = _file_of(notebook, merged) if merged else before
        is_renamed = mine != name and self._was_lab(mine)  # by the lecturer
        if after != before or is_renamed:
            self.changes.append(Change(mine, before, after, name if is_renamed else None))
        if is_renamed:
            self.notes.append(tr("{name}: renamed to {new}.", name=mine, new=name))
        if after != before:
            self.notes += _describe(name if is_renamed else mine, merged or Merged())
        return None


def _is_assignment(notebook: Notebook) -> bool:
    """Whether `mrlab teach` made it. It is marked cell by cell, so it must stay as it is."""
    return any("nbgrader" in cell.json.get("metadata", {}) for cell in notebook.cells)


def _file_of(notebook: Notebook, merged: Merged) -> bytes:
    """The notebook with the merged cells, as Jupyter writes it."""
    has_ids = {"nbformat_minor": max(5, notebook.json.get("nbformat_minor", 5))}
    return as_json(notebook.json | has_ids | {"cells": merged.cells})


def _describe(name: str, merged: Merged) -> list[str]:
    counts = tr(
        "{name}: updated. Lesson cells: {new} new, {old} taken out.",
        name=name,
        new=merged.new,
        old=merged.old,
    )
    notes = [
        tr("{name} has a new task or starter. Your answer stays: check it again.", name=exercise)
        for exercise in merged.exercises
    ]
    notes += [
        tr(
            "The lesson changed or dropped a cell that you edited. Yours stays: {start}",
            start=" ".join(text.split())[:40] + " ...",
        )
        for text in merged.conflicts
    ]
    first = counts if merged.new or merged.old else tr("{name}: updated.", name=name)
    return [first, *(f"  {note}" for note in notes)]
