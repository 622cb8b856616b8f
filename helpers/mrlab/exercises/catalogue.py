"""Find a lab's exercises: their solutions in lesson.py, and their cases in exercises.py."""

import os
import re
from contextlib import chdir
from dataclasses import dataclass
from functools import cached_property
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from mrlab.errors import InputError
from mrlab.exercises.answers import AnswerCell, answer_cells
from mrlab.exercises.model import Exercise
from mrlab.host.folders import bundled
from mrlab.messages import tr
from mrlab.passages import translator


@dataclass(frozen=True)
class Lab:
    """A folder such as 06-top-n-priority-queue, which holds all of one lab."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def number(self) -> str:
        return self.name[:2]

    @property
    def source(self) -> Path:
        return self.folder / "lesson.py"

    @property
    def is_public(self) -> bool:
        return self.folder.parent.resolve() == (bundled("notebooks") / "source").resolve()

    @property
    def definitions(self) -> Path:
        return self.folder / "exercises.py"

    @cached_property
    def cells(self) -> dict[str, AnswerCell]:
        return answer_cells(self.source)

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        spec = spec_from_file_location(self.definitions.stem, self.definitions.absolute())
        if not (self.definitions.is_file() and spec and spec.loader):
            return {}
        module = module_from_spec(spec)
        with chdir(self.definitions.parent):  # it may read a data file that lies beside it
            spec.loader.exec_module(module)
        return {exercise.name: exercise for exercise in getattr(module, "EXERCISES", [])}

    def cell(self, name: str) -> AnswerCell:
        if name not in self.cells:
            raise InputError(self._no_such(name))
        return self.cells[name].translated(translator(self.source))

    def _no_such(self, name: str) -> str:
        lab, names = self.number, tr(", ").join(self.cells)
        if not names:
            return tr("There is no exercise {name!r}. Lab {lab} has none.", name=name, lab=lab)
        return tr(
            "There is no exercise {name!r}. Lab {lab} has {names}.", name=name, lab=lab, names=names
        )

    def exercise(self, name: str) -> Exercise:
        if self.cell(name).written:
            raise InputError(
                tr('{name} is answered in words. solution("{name}") shows ours.', name=name)
            )
        if name not in self.exercises:
            raise InputError(
                tr(
                    "{name} is not among the EXERCISES of {file}.",
                    name=name,
                    file=self.definitions.name,
                )
            )
        return self.exercises[name].translated(translator(self.source))


def labs_in(folder: Path) -> list[Lab]:
    return [Lab(lesson.parent) for lesson in sorted(folder.glob("[0-9][0-9]-*/lesson.py"))]


def public_labs() -> list[Lab]:
    return labs_in(bundled("notebooks") / "source")


def find_lab(name: str) -> Lab:
    """An exercise's name starts with its lab's number. MRLAB_LABS is a folder of further labs."""
    if not (isinstance(name, str) and re.match(r"\d\d-", name)):
        raise InputError(tr('First give the name of the exercise, such as "01-word-pairs".'))
    folder = os.environ.get("MRLAB_LABS")
    for lab in (labs_in(Path(folder)) if folder else []) + public_labs():
        if lab.number == name[:2]:
            return lab
    raise InputError(
        tr("There is no exercise {name!r}, and no lab {lab}.", name=name, lab=name[:2])
    )
