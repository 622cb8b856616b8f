"""The answer cells of a lab's source: the one place where a solution is written.

Students ask for solutions, and they have no Jupytext, so this reads those cells itself.
"""

import ast
import re
from dataclasses import dataclass
from pathlib import Path

from mrlab.errors import InputError
from mrlab.messages import deferred, tr
from mrlab.passages import Translate, in_code, in_markdown
from mrlab.planning.history import SCRIPT_CELL

CELL = re.compile(r"^# %%(?: (.*))?\n", re.M)
NAME = re.compile(r'\b(exercise|question)="([^"]*)"')
BLOCK = re.compile(r"^( *)# BEGIN SOLUTION\n(.*?)^ *# END SOLUTION$", re.M | re.S)
STARTER = re.compile(r"^( *)# STARTER: ?(.*)\n", re.M)
MAGIC = r"(?:job|mapper|reducer)\b"
JOB = re.compile(rf"\s*(?:%%(?!{MAGIC}).*\s+)*%%{MAGIC}.*\n?")  # %%time may stand above it
NO_ANSWER = deferred("*Your answer: double-click here, and write a few sentences.*")


@dataclass(frozen=True)
class AnswerCell:
    name: str
    text: str
    written: bool = False  # a question to answer in words

    @property
    def solution(self) -> str:
        return BLOCK.sub(lambda block: STARTER.sub("", block[2]).strip("\n"), self.text)

    @property
    def starter(self) -> str:
        return tr(NO_ANSWER) if self.written else BLOCK.sub(_starter_lines, self.text)

    def translated(self, translate: Translate) -> "AnswerCell":
        text = (in_markdown if self.written else in_code)(self.text, translate)
        return AnswerCell(self.name, text, self.written)

    @property
    def is_job(self) -> bool:
        return is_job(self.text)

    @property
    def defines(self) -> str:
        """What a check is given: the cell's last class or function, or its script's job."""
        if script := SCRIPT_CELL.match(self.text):
            if not script[2]:
                raise InputError(
                    tr(
                        "The cell of {name} needs a name after %%{magic}.",
                        name=self.name,
                        magic=script[1],
                    )
                )
            return script[2]
        kind = ast.ClassDef if self.is_job else ast.FunctionDef
        names = [node.name for node in parse(self.solution).body if isinstance(node, kind)]
        if not names:
            raise InputError(
                tr("The cell of {name} must define a %%job class or a function.", name=self.name)
            )
        return names[-1]


def _starter_lines(block: re.Match[str]) -> str:
    lines = [indent + code for indent, code in STARTER.findall(block[2])]
    remark = tr("your code here")
    return "\n".join(line.rstrip() for line in lines) or f"{block[1]}...  # {remark}"


def is_job(cell: str) -> bool:
    return bool(JOB.match(cell))


def code_of(cell: str) -> str:
    """A cell without its line %%job, %%mapper or %%reducer."""
    return cell[top.end() :] if (top := JOB.match(cell)) else cell


def parse(cell: str) -> ast.Module:
    return ast.parse(code_of(cell))


def answer_cells(source: Path) -> dict[str, AnswerCell]:
    """The cells marked exercise="NAME" or question="NAME", in order."""
    _, *pieces = CELL.split(source.read_text(encoding="utf-8"))
    cells: dict[str, AnswerCell] = {}
    for header, body in zip(pieces[::2], pieces[1::2], strict=True):
        if marked := NAME.search(header or ""):
            kind, name = marked.groups()
            if name in cells or not re.fullmatch(rf"{source.parent.name[:2]}(-[a-z0-9]+)+", name):
                raise InputError(
                    tr(
                        "{file}: {name!r} must be a name of its own, such as {lab}-word-pairs.",
                        file=source.parent.name,
                        name=name,
                        lab=source.parent.name[:2],
                    )
                )
            cells[name] = _question(name, body) if kind == "question" else _exercise(name, body)
    return cells


def _question(name: str, body: str) -> AnswerCell:
    return AnswerCell(name, re.sub(r"(?m)^# ?", "", body).strip(), written=True)


def _exercise(name: str, body: str) -> AnswerCell:
    cell = AnswerCell(name, re.sub(rf"\A# (?=%%{MAGIC})", "", body.strip()))
    if cell.starter == cell.solution or re.search("(BEGIN|END) SOLUTION|# STARTER", cell.solution):
        raise InputError(
            tr(
                "{name}: put each part of the solution, and any # STARTER: lines, between the "
                "lines # BEGIN SOLUTION and # END SOLUTION.",
                name=name,
            )
        )
    try:
        parse(cell.solution), parse(cell.starter)
    except SyntaxError as error:
        raise InputError(
            tr("{name}: the solution or its starter is not Python: {error}", name=name, error=error)
        ) from None
    return cell
