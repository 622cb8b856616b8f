"""Merge a newer lesson into a student's notebook.

A lesson cell's id starts with the digest of its text. So the id tells which cell of the lesson a
cell began as, and the text tells whether the student has edited it.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import count, product, takewhile
from typing import Any
from uuid import uuid4

from mrlab.course.editions import digest
from mrlab.messages import tr

Json = dict[str, Any]
LESSON_ID = re.compile(r"[0-9a-f]{8}-\d+")
CHECK = re.compile(r'^#? *mrlab\.exercises\.solution\("(\d\d-[^"]+)"\)', re.M)
HASH_TAKEN_OFF = re.compile(r"^ *(?=mrlab\.exercises\.(hint|solution)\()", re.M)
ALIKE = 0.6  # the share of words that makes one cell a version of another


class Cell:
    """A notebook's cell. `origin` is the digest of the lesson cell that it began as, if any."""

    def __init__(self, json: Json) -> None:
        self.json, self.kind, self.id = json, json["cell_type"], str(json.get("id", ""))
        self.text = "".join(json["source"]).replace("\r\n", "\n")
        self.origin = self.id[:8] if LESSON_ID.fullmatch(self.id) else None
        self.digest = digest(HASH_TAKEN_OFF.sub("# ", self.text.strip()))
        self.is_moved = False  # by the student

    @property
    def is_work(self) -> bool:
        """Whether the student wrote or edited it."""
        as_handed_out = self.origin in (digest(self.text), digest(self.text.strip()))
        return not as_handed_out or bool(self.json.get("attachments"))

    @property
    def checks(self) -> str | None:
        """The name of the exercise or question, if this is the cell below its answer."""
        found = CHECK.search(self.text) if self.kind == "code" else None
        return found[1] if found else None

    def likeness(self, other: "Cell") -> float:
        ours, theirs = (re.findall(r"[a-zA-Z]+|\S", cell.text) for cell in (self, other))
        return SequenceMatcher(None, ours, theirs).ratio() if self.kind == other.kind else 0


@dataclass
class Notebook:
    json: Json
    cells: list[Cell]


def read_notebook(data: bytes) -> Notebook | None:
    """The notebook, or None if it is damaged."""
    try:
        notebook = json.loads(data)
        return Notebook(notebook, [Cell(cell) for cell in notebook["cells"]])
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


@dataclass
class Merged:
    """The notebook's cells after a merge, and what the student should know of it."""

    cells: list[Json] = field(default_factory=list)
    new: int = 0  # lesson cells that were not there
    old: int = 0  # lesson cells that were taken out
    exercises: list[str] = field(default_factory=list)  # answered, and their task or starter is new
    conflicts: list[str] = field(default_factory=list)  # edited cells that the lesson also changed


def digests(cells: Sequence[Cell]) -> list[str]:
    """Which lesson cells these may be: by their ids or, if an editor dropped those, their text."""
    return [cell.origin for cell in cells if cell.origin] or [cell.digest for cell in cells]


def closest(cells: Sequence[Cell], lessons: Iterable[list[str]]) -> list[str]:
    """The lesson, as its cells' digests, that a notebook was made from. A tie gives the first."""
    found = digests(cells)

    def fit(lesson: list[str]) -> tuple[bool, int]:
        blocks = SequenceMatcher(None, found, lesson, autojunk=False).get_matching_blocks()
        return sorted(found) == sorted(lesson), sum(block.size for block in blocks)

    return max(lessons, key=fit)


def merge(mine: list[Cell], lesson: list[Cell], earlier: Iterable[list[str]]) -> Merged | None:
    """The new `lesson` with all the work of `mine` in it, or None if `mine` has that lesson.

    `earlier` has the lessons that `mine` may have been made from.
    """
    new = digests(lesson)
    base = closest(mine, [*earlier, new])
    _trace_origins(mine, base)
    if base == new and Counter(cell.origin for cell in mine if cell.origin) == Counter(new):
        return None
    answers = {j: name for j, below in enumerate(lesson[1:]) if (name := below.checks)}
    places, merged = _match(mine, lesson, answers), Merged()
    below = _anchor(mine, lesson, places, base, answers, merged)
    taken, ids = {j: cell for cell, j in places.items()}, {cell.id for cell in lesson}
    answered = [j for j in answers if j in taken and taken[j].is_work]
    outdated = [j for j in answered if taken[j].origin not in (None, new[j]) or new[j] not in base]
    for j in range(-1, len(lesson)):
        merged.cells += [] if j < 0 or j in taken else [lesson[j].json]
        merged.cells += [
            _in_place_of(lesson[places[cell]], cell) if cell in places else _own(cell, ids)
            for cell in below[j]
        ]
        if j - 1 in outdated and lesson[j - 1].kind == "code":  # below that answer's check
            merged.cells.append(_starter_note(lesson[j - 1]))
    merged.new = len(lesson) - sum(c.is_work or c.origin == new[j] for j, c in taken.items())
    merged.exercises = [answers[j] for j in answered if j in outdated or new[j - 1] not in base]
    return merged if base != new or merged.new or merged.old else None


def _pair(ours: Sequence[object], theirs: Sequence[object]) -> tuple[dict[int, int], set[int]]:
    """For each of `ours`, the index of an equal one of `theirs`; and which are out of order."""
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    pairs = {i + k: j + k for i, j, size in blocks for k in range(size)}
    in_order, free = set(pairs), sorted(set(range(len(theirs))) - set(pairs.values()))
    for i, item in enumerate(ours):
        if i not in pairs and (equal := [j for j in free if theirs[j] == item]):
            pairs[i] = equal[0]
            free.remove(equal[0])
    return pairs, set(pairs) - in_order


def _trace_origins(mine: list[Cell], base: list[str]) -> None:
    """Settle each cell's origin, where an editor has copied, dropped or rewritten ids."""
    owners = {cell.id: cell for cell in sorted(mine, key=lambda cell: not cell.is_work)}
    for cell in mine:
        if owners[cell.id] is not cell:
            cell.origin = None
    lost = Counter(base) - Counter(cell.origin for cell in mine if cell.origin)
    traced = [cell for cell in mine if cell.origin or cell.digest in lost]
    pairs, moved = _pair([cell.origin or cell.digest for cell in traced], base)
    for i, j in pairs.items():
        traced[i].origin, traced[i].is_moved = base[j], i in moved


def _match(mine: list[Cell], lesson: list[Cell], answers: Collection[int]) -> dict[Cell, int]:
    """For the student's cells that stand for a cell of the new lesson, the index of that cell."""
    known = [cell for cell in mine if cell.origin]
    # Starters may change, or be all the same, so its neighbours tell what a cell answers.
    keys = [None if j in answers else cell.origin for j, cell in enumerate(lesson)]
    places = {known[i]: j for i, j in _pair([cell.origin for cell in known], keys)[0].items()}
    near = {j: _between_task_and_check(mine, lesson, places, j) for j in answers}
    clues: list[Callable[[Cell, int], object]] = [  # the surest first
        lambda cell, j: cell in near[j] and cell.origin == lesson[j].origin,
        lambda cell, j: cell in near[j] and cell.origin and cell.kind == "code",
        lambda cell, j: cell.origin == lesson[j].origin and (cell.is_moved or cell.kind == "code"),
        lambda cell, j: cell in near[j] and not cell.origin,
        lambda cell, j: cell in near[j] and cell.origin and cell.is_work,
    ]
    for clue, j in product(clues, answers):
        free = (cell for cell in mine[::-1] if cell not in places and cell.kind == lesson[j].kind)
        if j not in places.values() and (answer := next((c for c in free if clue(c, j)), None)):
            places[answer] = j
    return places


def _between_task_and_check(
    mine: list[Cell], lesson: list[Cell], places: dict[Cell, int], j: int
) -> list[Cell]:
    """The cells just below the task of the lesson's answer cell `j`, or just above its check."""
    name = str(lesson[j + 1].checks)[2:]  # its lab may have another number now
    checks = [i for i, cell in enumerate(mine) if cell.checks and cell.checks[2:] == name]
    checks = [i for i in checks if mine[i].origin] or checks  # before any copy of it
    sides = [mine[:i][::-1] for i in checks[:1]]
    sides += [mine[i + 1 :] for i, cell in enumerate(mine) if places.get(cell) == j - 1]
    return [cell for side in sides for cell in _up_to_a_lesson_cell(side) if not cell.checks]


def _up_to_a_lesson_cell(cells: list[Cell]) -> list[Cell]:
    return cells[: next((i + 1 for i, cell in enumerate(cells) if cell.origin), None)]


def _anchor(
    mine: list[Cell],
    lesson: list[Cell],
    places: dict[Cell, int],
    base: list[str],
    answers: Collection[int],
    merged: Merged,
) -> dict[int, list[Cell]]:
    """The cells that stay, by the index of the lesson cell that they go at or below.

    It adds to `places` the edited cells that only their text identifies, and notes in `merged`
    what is dropped or in conflict.
    """
    below: dict[int, list[Cell]] = defaultdict(list)
    free, place = set(range(len(lesson))) - set(places.values()), -1
    tasks = {j - 1 for j in places.values() if j in answers}
    for i, cell in enumerate(mine):
        if cell in places:
            place = place if cell.is_moved else places[cell]
        elif cell.origin:  # the lesson no longer has it
            own = _up_to_a_lesson_cell(mine[i + 1 :])
            rivals = free - (tasks - {places[each] - 1 for each in own if each in places})
            # Comparing texts is slow, and only the student's work needs the exact place.
            is_exact = any(each.is_work and each not in places for each in [cell, *own[:1]])
            if not cell.is_moved:
                alike = _most_alike(cell, lesson, rivals) if is_exact else None
                place = place + (place + 1 in rivals) if alike is None else alike
            if not cell.is_work:
                merged.old += 1
                continue
            merged.conflicts.append(cell.text)
        elif (alike := _most_alike(cell, lesson, _run(free, place + 1))) is not None:
            place = alike  # it was edited, and has lost its id
            if lesson[place].origin in base:
                places[cell] = place
                free.remove(place)
            else:
                merged.conflicts.append(cell.text)
        below[place].append(cell)
    return below


def _run(numbers: set[int], first: int) -> set[int]:
    """Those of `numbers` that follow on from `first` with no gap."""
    return set(takewhile(numbers.__contains__, count(first)))


def _most_alike(cell: Cell, lesson: list[Cell], among: set[int]) -> int | None:
    """The index of the lesson cell that this one is a version of, if it is `among` these."""
    likeness = {j: cell.likeness(lesson[j]) for j in sorted(among)}
    return max((j for j in likeness if likeness[j] > ALIKE), key=likeness.__getitem__, default=None)


def _in_place_of(new: Cell, cell: Cell) -> Json:
    """The student's cell, with its outputs, as the lesson's cell. An old starter is replaced."""
    if not cell.is_work and cell.origin != new.origin:
        return new.json
    metadata = new.json["metadata"] | cell.json.get("metadata", {})
    source = (cell if cell.is_work else new).json["source"]
    return cell.json | {"id": new.id, "metadata": metadata, "source": source}


def _starter_note(starter: Cell) -> Json:
    """A cell that shows a new starter. It is Markdown, so that it can't replace the answer."""
    about = tr("This exercise has a new starter. Compare your answer with it:")
    source = f"{about}\n\n````python\n{starter.text}\n````"
    return {"cell_type": "markdown", "id": str(uuid4()), "metadata": {}, "source": source}


def _own(cell: Cell, taken: set[str]) -> Json:
    """The cell with an id that no lesson cell has, so that later updates leave it alone."""
    is_free = cell.id and cell.id not in taken and not LESSON_ID.fullmatch(cell.id)
    name = cell.id if is_free else str(uuid4())
    taken.add(name)
    return cell.json | {"id": name}
