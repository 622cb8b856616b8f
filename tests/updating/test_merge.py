"""Any edits by a student, against any corrections by a lecturer."""

from copy import deepcopy
from random import Random

import pytest

from copies import added, text
from mrlab.course.editions import name_cells
from mrlab.course.updating.merge import Cell, merge

WORDS = ["map", "reduce", "key", "value", "sort", "split", "line", "task", "part", "job"]
BLANK = "*Your answer*"


def prose(dice):
    return " ".join(dice.choices(WORDS, k=9))


def section(dice, number):
    """A few cells of a lesson. Some texts come again and again."""
    check = ("code", f'# Stuck?\n# mrlab.exercises.solution("01-e{number}")')
    task = ("markdown", f"Task {number}: {prose(dice)}")
    return dice.choice(
        [
            [("markdown", prose(dice)), ("code", f"x{number} = 1\n# {prose(dice)}")],
            [("markdown", prose(dice)), ("code", "result")],
            [task, ("code", f"def f{number}():\n    ..."), check],
            [task, ("code", "def answer():\n    ..."), check],
            [task, ("markdown", BLANK), check],
        ]
    )


def lesson(sections):
    cells = [added(source, kind) for part in sections for kind, source in part]
    name_cells({"cells": cells})
    return cells


def corrected(sections, dice):
    sections = deepcopy(sections)
    for _ in range(dice.randrange(5)):
        part = dice.choice(sections)
        match dice.choice(["correct", "correct", "add", "remove", "move"]):
            case "correct":
                kind, source = part[n := dice.randrange(len(part))]
                part[n] = kind, f"# corrected {dice.random()}\n{source}"
            case "add":
                sections.insert(sections.index(part), section(dice, dice.randrange(10, 10**9)))
            case "remove":
                sections.remove(part)
            case "move":
                sections.remove(part)
                sections.insert(dice.randrange(len(sections) + 1), part)
    return sections


def work_in(cells, dice):
    """Returns the texts that the student wrote."""
    for _ in range(dice.randrange(1, 9)):
        n, anywhere = dice.randrange(len(cells)), dice.randrange(len(cells))
        cell, mine = cells[n], f"mine {dice.random()}"
        match dice.choice(["edit", "edit", "rewrite", "add", "copy", "move", "split", "delete"]):
            case "edit":
                cell["source"] += f"\n{mine}"
            case "rewrite":
                cell["source"] = mine
            case "add":
                cells.insert(n, added(mine, dice.choice(["code", "markdown"])))
            case "copy":  # some editors copy the id too
                cells.insert(anywhere, cell | dice.choice([{}, {"id": added("")["id"]}]))
            case "move":
                cells.insert(anywhere, cells.pop(n))
            case "split":
                cell["source"], rest = cell["source"][:5], cell["source"][5:]
                cells.insert(n + 1, added(f"{rest}\n{mine}", cell["cell_type"]))
            case "delete":
                del cells[n]
    if dice.random() < 0.3:
        for cell in cells:
            del cell["id"]
    return sorted(text(cell) for cell in cells if "mine" in text(cell))


def updated(cells, old, new):
    earlier = [[cell["id"][:8] for cell in old]]
    merged = merge(list(map(Cell, cells)), list(map(Cell, new)), earlier)
    return merged.cells if merged else cells


def test_nothing_that_the_student_wrote_is_lost_and_twice_is_once():
    for seed in range(300):
        dice = Random(seed)
        sections = [section(dice, number) for number in range(6)]
        old = lesson(sections)
        cells = deepcopy(old)
        for _ in range(2):
            written = work_in(cells, dice)
            new = lesson(sections := corrected(sections, dice))
            before, cells = cells, deepcopy(updated(cells, old, new))
            found = list(map(text, cells))
            assert sorted(each for each in found if "mine" in each) == written, seed
            # The second has the old record if the first was interrupted.
            assert updated(cells, new, new) == updated(cells, old, new) == cells, seed
            starters = [new[n] for n, cell in enumerate(new[1:]) if "Stuck" in text(cell)]
            corrections = {text(c) for c in new if c not in starters} - set(map(text, old))
            assert corrections <= set(found), seed
            if cells != before:
                assert len({cell["id"] for cell in cells}) == len(cells), seed
                assert {cell["id"] for cell in cells} >= {cell["id"] for cell in new}, seed
            old = new
            for cell in cells:
                cell.setdefault("id", added("")["id"])


@pytest.mark.parametrize("has_ids", [True, False])
def test_each_answer_stays_between_its_task_and_its_check(has_ids):
    for seed in range(300):
        dice = Random(seed)
        sections = [section(dice, number) for number in range(6)]
        old, new = lesson(sections), lesson(corrected(sections, dice))
        cells = deepcopy(old)
        for cell, check in zip(cells, cells[1:], strict=False):
            if "Stuck" in text(check):
                cell["source"] = f"my answer to {text(check).split()[-1][-8:]}"
        answers = {text(cell) for cell in cells if "my answer" in text(cell)}
        for cell in [] if has_ids else cells:
            del cell["id"]
        found = list(map(text, updated(cells, old, new)))
        for task, check in zip(new, new[2:], strict=False):
            if (answer := f"my answer to {text(check).split()[-1][-8:]}") in answers:
                n = found.index(answer)
                assert found[n - 1 : n + 2] == [text(task), answer, text(check)], seed
