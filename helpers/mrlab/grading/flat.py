"""Turn flat labs, NN-name.py with labNN.py beside it, into lab folders."""

import re
import shutil
from pathlib import Path

from babel.messages.pofile import read_po, write_po

from mrlab.exercises.catalogue import Lab, course_labs, labs_in
from mrlab.grading.files import copy_data, data_files
from mrlab.grading.folder import CONFIG, GUARD, RECORD

PRIVATE_IMPORT = re.compile(
    rb"from (mrlab\.(?:exercises\.model|messages|result)) import (\w+(?:, \w+)*)(?=\r?\n)"
)
PROGRAM = rb"finished\(result\)\.steps\[0]\.step\.program\.file"
EXPRESSIONS = {
    PROGRAM + rb"\.loaded\(\) as (\w+):": rb"loaded_job(result) as (\1, _):",
    rb"lines, file = (.*), " + PROGRAM + rb"(?s:(.*?))file\.loaded\(\) as module:"
    rb"\s+job_class = getattr\(module, file\.class_name\)": (
        rb"lines = \1\2loaded_job(result) as (module, job_class):"
    ),
}
MESSAGES = {
    rb"(?<![\w.])tr\(": rb"Complaint(",
    rb'(?<![\w.])plural\((\s*)(.+),\s+(".*"),\s+(".*"),?\s*\)': (
        rb"(\1Complaint(\3, count=\2)\1if \2 == 1\1else Complaint(\4, count=\2))"
    ),
}
LINES = {  # in place of the import of each name
    b"Rule": b"from collections.abc import Callable as Rule",
    b"Result": b"from mrlab.exercises import Result",
    b"FRAMEWORK": b'FRAMEWORK = "Map-Reduce Framework"',
    b"finished": b"from mrlab.exercises import loaded_job",
    b"tr": b"from mrlab.exercises import Complaint",
    b"plural": b"from mrlab.exercises import Complaint",
}


def flat_labs(folder: Path) -> dict[Path, Path]:
    """The file of each flat lesson, with that of its cases."""
    lessons = sorted(folder.glob("[0-9][0-9]-*.py"))
    return {lesson: folder / f"lab{lesson.name[:2]}.py" for lesson in lessons}


def shared_files(private: Path, root: Path) -> list[Path]:
    """The files that private flat labs may read. The marking folder's own are not among them."""
    private, root = private.resolve(), root.resolve()
    names = data_files(private)
    if private == root:
        own = (CONFIG, GUARD, RECORD, "gradebook.db", "grades.csv")
        return [name for name in names if len(name.parts) == 1 and name.name not in own]
    others = {root, *(lab.folder for lab in labs_in(private))} - {*private.parents}
    return [name for name in names if others.isdisjoint((private / name).parents)]


def convert(folder: Path, data: list[Path], course: Path) -> list[Lab]:
    """Write each flat lab of `folder` into `course`, with the data files that they all shared."""
    flat, labs = flat_labs(folder), []
    data = [name for name in data if folder / name not in {*flat, *flat.values()}]
    for lesson, cases in flat.items():
        lab = Lab(course / lesson.stem)
        lab.folder.mkdir(parents=True)
        _add_what_the_package_held(lab, lesson.read_bytes())
        copy_data(folder, lab.folder, data)
        shutil.copyfile(lesson, lab.source)
        if cases.is_file():
            lab.definitions.write_bytes(with_documented_names(cases.read_bytes()))
        labs.append(lab)
    return labs


def _add_what_the_package_held(lab: Lab, lesson: bytes) -> None:
    """Give a lab those of our files that its cells name, and a copy of ours its translations."""
    for ours in course_labs():
        is_named = any(f'job="{file.name}"'.encode() in lesson for file in ours.files.values())
        if is_named or ours.name == lab.name:
            copy_data(ours.folder / "files", lab.folder / "files", [*map(Path, ours.files)])
        if ours.name == lab.name:
            for path in ours.folder.glob("*.po"):
                _revive(path, lab.folder / path.name)


def _revive(path: Path, target: Path) -> None:
    """Copy a catalogue, with its obsolete entries in use again: they hold the old wordings."""
    with path.open("rb") as file:
        catalogue = read_po(file)
    for earlier in catalogue.obsolete.values():
        if earlier.id not in catalogue:
            catalogue[earlier.id] = earlier
    with target.open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True)


def with_documented_names(code: bytes) -> bytes:
    """A file of cases, without the private names that ours used. All other bytes stay."""
    for old, new in (EXPRESSIONS | (MESSAGES if b"from mrlab.messages " in code else {})).items():
        code = re.sub(old, new, code)
    return PRIVATE_IMPORT.sub(_new_import, code)


def _new_import(found: re.Match[bytes]) -> bytes:
    code, lines = found.string, []
    for name in found[2].split(b", "):
        if name in LINES:
            lines.append(LINES[name])
        if name not in LINES or re.search(rb"\b%s\(" % name, code):  # a teacher's own use of it
            lines.append(b"from %s import %s" % (found[1], name))
    before = code[: found.start()].rpartition(b"\n")[2]
    newline = b"\r\n" if b"\r\n" in code else b"\n"
    return (newline + (before if before.isspace() else b"")).join(dict.fromkeys(lines))
