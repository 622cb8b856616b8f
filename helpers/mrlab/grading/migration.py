"""Bring a marking folder of format 1 or 2 to today's. Those have flat labs, and no record.

Each step can run again after an interrupt. The new labs/ comes last, and only then can
anything be marked. The gradebook, source/ and submitted/ are never changed.
"""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from filelock import FileLock

from mrlab.errors import warn
from mrlab.exercises.verdicts import SHOWN
from mrlab.grading.files import copy_data, data_files
from mrlab.grading.flat import convert, flat_labs
from mrlab.grading.folder import (
    BACKUP,
    GUARD,
    GUARD_TEXT,
    LABS,
    RECORD,
    Record,
    marks_digest,
    new_backup,
    write_if_missing,
)
from mrlab.grading.marking import DETAILS
from mrlab.host.folders import new_folder, whole_file
from mrlab.language import in_language_of
from mrlab.messages import tr
from mrlab.planning.cellfiles import written_by_a_cell

NEW_LABS, LOCK, WITHDRAWN = ".new-labs", ".migration.lock", "withdrawn"


def open_folder(root: Path, release: str = "release") -> Record:
    """The record of a marking folder, which is migrated first if it needs that."""
    if (root / NEW_LABS).exists() or (flat_labs(root / LABS) and not (root / RECORD).exists()):
        with FileLock(root / LOCK):  # the Formgrader may start beside a command
            if flat_labs(root / LABS):
                _prepare(root, root / release)
            if (root / NEW_LABS).exists():
                Record.read(root).write(root)
                (root / NEW_LABS).rename(root / LABS)
    return Record.read(root)


def _prepare(root: Path, release: Path) -> None:
    """Do all but put the new labs in place. The old ones end in the backup."""
    write_if_missing(root / GUARD, GUARD_TEXT)
    digests = _write_new_labs(root / LABS, root / NEW_LABS)
    backup = new_backup(root)
    _withdraw_job_files(release, root / WITHDRAWN / backup.name)
    # A teacher may have renamed autograded/, or made it a link, which rglob does not follow.
    for path in sorted({*root.rglob("*.ipynb"), *root.glob("*/*/*/*.ipynb")}):
        name = path.relative_to(root)
        if name.parts[0] not in (BACKUP, "submitted") and (marked := _old_marked_notebook(path)):
            copy_data(root, backup, [name])
            _upgrade(marked, digests)
            with whole_file(path) as draft:
                draft.write_text(json.dumps(marked, indent=1), encoding="utf-8")
    (root / LABS).rename(backup / LABS)
    warn(
        tr(
            "Each lab in {labs} is now a folder, with its cases in exercises.py. "
            "The marks stay as they are. The earlier files are in {backup}.",
            labs=root / LABS,
            backup=backup,
        )
    )


def _write_new_labs(old: Path, new: Path) -> dict[str, tuple[str, str]]:
    """Returns each lab's digest as marked notebooks had it, and as they have it now."""
    if new.exists():  # from an interrupted run, after which the old labs may have been edited
        shutil.rmtree(new)
    with new_folder(new) as draft:
        data = data_files(old)
        labs = zip(flat_labs(old).items(), convert(old, data, draft), strict=True)
        digests = {lab.number: (_flat_digest(files), marks_digest(lab)) for files, lab in labs}
        others = [path.relative_to(old) for path in old.rglob("*") if path.is_file()]
        copy_data(old, draft, [n for n in {*others} - {*data} if "__pycache__" not in n.parts])
    return digests


def _flat_digest(files: tuple[Path, Path]) -> str:
    return hashlib.sha256(b"".join(f.read_bytes() for f in files if f.is_file())).hexdigest()


def _withdraw_job_files(release: Path, to: Path) -> None:
    """Move away what %%job cells wrote, which format 1 handed out, and delete its bytecode."""
    jobs = [path for path in release.rglob("*") if path.is_file() and written_by_a_cell(path)]
    stems = {job.stem for job in jobs}
    for path in list(release.rglob("*.pyc")):
        if path.parent.name == "__pycache__" or path.name.partition(".")[0] in stems:
            path.unlink()
    for path in jobs:
        message = tr(
            "{path} held a solution, and was moved to {folder}. Students may have a copy of it.",
            path=path,
            folder=to.parent,
        )
        copy_data(release, to, [path.relative_to(release)])
        warn(message)
        path.unlink()


def _old_marked_notebook(path: Path) -> Any:
    """The notebook, if `autograde` wrote it and it has not been upgraded. Otherwise None."""
    try:
        notebook = json.loads(path.read_bytes())
        stamp = notebook["metadata"]["mrlab"]
        return notebook if "submitted" in stamp and stamp["lab"].endswith(".py") else None
    except (ValueError, LookupError, TypeError, IsADirectoryError):
        return None


def _upgrade(marked: Any, digests: dict[str, tuple[str, str]]) -> None:
    stamp = marked["metadata"]["mrlab"]
    stamp["lab"] = stamp["lab"].removesuffix(".py")
    old, new = digests.get(stamp["lab"][:2], ("", ""))
    if stamp.setdefault("cases", old) == old:  # format 1 kept no digest
        stamp["cases"] = new
    with in_language_of(marked):
        for cell in marked["cells"]:
            if cell["metadata"].get("nbgrader", {}).get("grade_id", "").startswith("test-"):
                _keep_report_from_student(cell["outputs"])


def _keep_report_from_student(outputs: list[Any]) -> None:
    """Leave a student the headings and tips of a test's report, which showed hidden cases whole."""
    starts = (*(tr(state, details="") for state in SHOWN.values()), tr("Tip: {tip}", tip=""))
    for output in list(outputs):
        key = "evalue" if output["output_type"] == "error" else "text"
        if key in output:
            report = "".join(output[key])
            output[key] = "\n".join(line for line in report.splitlines() if line.startswith(starts))
            if key == "evalue":
                output["traceback"] = [output[key]]
            whole = {"data": {"text/plain": report}, "metadata": {DETAILS: True}}
            outputs.append({"output_type": "display_data", **whole})
