"""Read a lab's source, and make the practice edition of it, in the user's language."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mrlab.course.copies import JAVA
from mrlab.course.plain import plain_job
from mrlab.errors import InputError
from mrlab.exercises.answers import AnswerCell, answer_cells
from mrlab.messages import ENGLISH, current_locale, deferred, tr
from mrlab.passages import Translate, in_code, in_markdown, translator

JOBS = Path(__file__).parents[1] / "jobs"
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"},
    "language_info": {"name": "python"},
}
CHECK = """\
mrlab.exercises.check("{name}", {answer})
# {advice}
# mrlab.exercises.hint("{name}")
# mrlab.exercises.solution("{name}")"""
MODEL_ANSWER = """\
# {advice}
# mrlab.exercises.solution("{name}")"""
IMPORTS = re.compile(r"^import mrlab\b.*(?:\n(?:import|from) .*)*", re.M)
RUNS_IN_A_TASK = re.compile(r"%%(job|java|mapper|reducer|writefile)\b")
TRAPS = {
    r"\A(\s*#.*\n)+\s*%%\w": deferred("a cell magic works only on the first line"),
    r";\s*\Z": deferred("nbval fails on a last line that ends in a semicolon"),
    r"(BEGIN|END) SOLUTION|# STARTER": deferred(
        'a cell with a solution starts: # %% exercise="NAME"'
    ),
}


def read_lab(
    source: Path, translate: Translate | None = None
) -> Iterator[tuple[NotebookNode, AnswerCell | None]]:
    """Each cell as a student gets it, with its solution if it is an answer cell."""
    answers, translate = answer_cells(source), translate or translator(source)
    cells = jupytext.read(source, fmt="py:percent").cells
    for above, cell in zip([None, *cells], cells, strict=False):
        answer = answers.get(cell.metadata.get("exercise") or cell.metadata.get("question"))
        if answer:
            _check_place(answer, cell, above)
            answer = answer.translated(translate)
        elif "job" in cell.metadata:
            cell.source = _job_cell(cell, source)
        text = answer.starter if answer else _translated(cell, translate)
        is_code = cell.cell_type == "code"
        for pattern, problem in TRAPS.items():
            if is_code and re.search(pattern, text):
                raise InputError(f"{source.parent.name}: {tr(problem)}:\n{text}")
        kept = {key: cell.metadata[key] for key in ("tags", "jupyter") if key in cell.metadata}
        if "alt" in cell.metadata:
            kept["alt"] = translate(cell.metadata["alt"])
        yield (new_code_cell if is_code else new_markdown_cell)(text, metadata=kept), answer


def _check_place(answer: AnswerCell, cell: NotebookNode, above: NotebookNode | None) -> None:
    if answer.written == (cell.cell_type == "code"):
        raise InputError(
            tr("{name}: an exercise is code, and a question is [markdown].", name=answer.name)
        )
    if not (above and above.cell_type == "markdown"):
        raise InputError(
            tr("{name}: the cell just above must be its task, in Markdown.", name=answer.name)
        )


def _translated(cell: NotebookNode, translate: Translate) -> str:
    if cell.cell_type != "code":
        return in_markdown(cell.source, translate)
    # What a task prints is data.
    labels = None if RUNS_IN_A_TASK.match(cell.source) else cell.metadata.get("labels", [])
    return in_code(cell.source, translate, labels, is_java=cell.source.startswith("%%java"))


def _job_cell(cell: NotebookNode, source: Path) -> str:
    jobs = {path.stem: path for path in JOBS.glob("[a-z]*.py")}
    jobs |= {path.name: path for path in JAVA.glob("*.java")}
    name = cell.metadata["job"]
    if cell.source.strip() or name not in jobs:
        names = ", ".join(sorted(jobs))
        raise InputError(
            tr(
                '{file}: job="{name}" must head an empty cell, and name one of {names}.',
                file=source.parent.name,
                name=name,
                names=names,
            )
        )
    code = jobs[name].read_text(encoding="utf-8")
    return f"%%java\n{code.strip()}" if name.endswith(".java") else f"%%job\n{plain_job(code)}"


def student_edition(source: Path) -> NotebookNode:
    """The practice notebook, not yet run: starters for solutions, and a check after each."""
    cells = []
    for cell, answer in read_lab(source):
        cells.append(cell)
        if answer and answer.written:
            advice = tr("When you have written yours, take the # off to read ours:")
            cells.append(new_code_cell(MODEL_ANSWER.format(name=answer.name, advice=advice)))
        elif answer:
            advice = tr("Stuck? Take the # off a line:")
            check = CHECK.format(name=answer.name, answer=answer.defines, advice=advice)
            cells.append(new_code_cell(check))
    return notebook_of(cells)


def _choose_locale(cells: list[NotebookNode]) -> None:
    """A translated notebook says so itself, so it needs no set-up wherever it is opened."""
    comment = tr("Messages and charts in this edition's language")
    line = f'mrlab.set_locale("{current_locale()}")  # {comment}'
    for cell in cells:
        if cell.cell_type == "code" and not RUNS_IN_A_TASK.match(cell.source):
            cell.source, found = IMPORTS.subn(rf"\g<0>\n\n{line}", cell.source, count=1)
            if found:
                return


def notebook_of(cells: list[NotebookNode]) -> NotebookNode:
    """A cell's id comes from its text, so an edit changes no other cell of the file."""
    if current_locale() != ENGLISH:
        _choose_locale(cells)
    seen: Counter[str] = Counter()
    for cell in cells:
        digest = hashlib.sha256(cell.source.encode()).hexdigest()[:8]
        seen[digest] += 1
        cell.id = f"{digest}-{seen[digest]}"
    notebook: NotebookNode = new_notebook(cells=cells, metadata=METADATA)
    return notebook
