"""`mrlab update` on a copy of a lecturer's course."""

import json
import os
import shutil
import threading
import unicodedata
import zipfile
from itertools import count
from pathlib import Path

import pytest

from copies import added, read, run, snapshot, stamps, text, texts, write
from mrlab.course import updating
from mrlab.course.updating import source

LESSON = """\
# %% [markdown]
# # Medians, and how to find them

# %%
import mrlab

# %% [markdown]
# The median is the midle value of a sorted list.

# %%
values = sorted([3, 1, 2, 9, 4])

# %% [markdown]
# Write a function that doubles a number.

# %% exercise="51-double"
def double(number):
    # BEGIN SOLUTION
    return 2 * number
    # END SOLUTION

# %% [markdown]
# Why sort?

# %% [markdown] question="51-why"
# To find the middle.

# %% [markdown]
# That is all.
"""
EXERCISES = """\
from mrlab.exercises import Call, Exercise

EXERCISES = [Exercise("51-double", cases=[Call("two", [2], expect=4)], hints=["Multiply."])]
"""
OTHER_LESSON = "".join(f"# %%\nmode_{n} = {n}\n\n" for n in range(4))
NOTEBOOK, DATA = "51-medians.ipynb", "data/数据 é.txt"
TYPO, VALUES, TASK, ANSWER, CHECK, QUESTION, WRITTEN = range(2, 9)


class Term:
    """A lecturer's course, and a student's copy of its first handout."""

    def __init__(self, cli, folder):
        self.cli, self.folder, self.copy = cli, folder, folder / "my labs"
        self.lab, self.notebook = folder / "course" / "51-medians", self.copy / NOTEBOOK
        files = {"lesson.py": LESSON, "exercises.py": EXERCISES, f"files/{DATA}": "1\n"}
        files = {f"course/51-medians/{name}": data for name, data in files.items()}
        files["course/52-modes/lesson.py"] = OTHER_LESSON
        status, _, error = cli("init", "first", "--course", "course", files=files)
        assert status == 0, error
        shutil.copytree(folder / "first", self.copy)
        self.cells, self.editions = read(self.notebook), count(2)

    def correct(self, old, new):
        lesson = (self.lab / "lesson.py").read_text("utf-8")
        assert old in lesson
        (self.lab / "lesson.py").write_text(lesson.replace(old, new), "utf-8")

    def hand_out(self, *options, course="course"):
        self.handout = self.folder / f"week {next(self.editions)}"
        status, _, error = self.cli("init", self.handout, "--course", course, *options)
        assert status == 0, error
        return self.handout

    def save(self):
        write(self.notebook, self.cells)

    def update(self, handout=None, *options):
        """What it prints. A second update must write nothing."""
        words = "update", self.copy, "--from", handout or self.hand_out(), *options
        status, rows, error = self.cli(*words)
        assert status == 0, error
        once = stamps(self.copy)
        assert self.cli(*words)[:2] == (0, [["Your copy is up to date."]])
        assert stamps(self.copy) == once
        return "\n".join(row[0] for row in rows)

    def refusal(self, *words):
        before = stamps(self.copy)
        status, _, error = self.cli("update", self.copy, *words)
        assert (status, stamps(self.copy)) == (1, before)
        return error

    @property
    def lesson(self):
        return texts(self.handout / NOTEBOOK)


@pytest.fixture
def term(cli, tmp_path):
    return Term(cli, tmp_path)


def test_an_untouched_copy_becomes_the_handout(term):
    term.correct("midle", "middle")
    (term.lab / "exercises.py").write_text(EXERCISES.replace("Multiply", "Add"))
    (term.copy / "mrlab-checks" / "51-medians" / "stray.txt").write_text("x")
    said = term.update()
    assert snapshot(term.copy) == snapshot(term.handout)
    assert f"{NOTEBOOK}: updated. Lesson cells: 1 new, 1 taken out." in said
    assert "mrlab-checks: updated." in said and "Reload Notebook from Disk" in said
    assert "52-modes" not in said


def test_work_stays_with_its_outputs_and_attachments(term):
    run(term.cells[ANSWER])["source"] = "def double(n):\n    return n + n"
    run(term.cells[CHECK])["source"] = text(term.cells[CHECK]).replace("# mrlab", "mrlab")
    picture = {"a.png": {"image/png": "AAAA"}}
    term.cells[WRITTEN] |= {"source": "![](attachment:a.png) 因为", "attachments": picture}
    run(term.cells[VALUES])
    term.cells.insert(TYPO + 1, added("print('mine')"))
    term.save()
    before = term.notebook.read_bytes()
    term.correct("midle", "middle")
    term.update()
    term.cells[TYPO] = read(term.handout / NOTEBOOK)[TYPO]
    assert read(term.notebook) == term.cells
    assert [path.read_bytes() for path in term.copy.glob(f"mrlab-backups/*/{NOTEBOOK}")] == [before]


def test_with_nothing_to_change_nothing_is_written(term):
    run(term.cells[ANSWER])["source"] = "mine"
    term.cells.append(term.cells.pop(VALUES))
    term.save()
    before = stamps(term.copy)
    assert term.update() == "Your copy is up to date."
    assert stamps(term.copy) == before


@pytest.mark.parametrize("old", ["def double(number)", "Write a function that doubles"])
def test_an_answer_takes_the_place_of_a_changed_starter(term, old):
    term.cells[ANSWER]["source"] = "mine"
    term.save()
    term.correct(old, old.replace("double", "twice"))
    assert "51-double has a new task or starter" in term.update()
    found = texts(term.notebook)
    if old.startswith("def"):  # the new starter is shown below the check
        assert read(term.notebook)[CHECK + 1]["cell_type"] == "markdown"
        assert f"python\n{term.lesson[ANSWER]}\n" in found.pop(CHECK + 1)
    assert found == [*term.lesson[:ANSWER], "mine", *term.lesson[ANSWER + 1 :]]
    term.correct("midle", "middle")
    term.update()
    assert sum("a new starter" in each for each in texts(term.notebook)) == old.startswith("def")


@pytest.mark.parametrize(
    "order",
    [
        [TASK, ANSWER, QUESTION],
        [ANSWER, TASK, CHECK, QUESTION],
        [TASK, CHECK, QUESTION, ANSWER],
    ],
    ids=["its check deleted", "moved up", "moved down"],
)
def test_an_answer_is_known_without_its_check_or_away_from_it(term, order):
    term.cells[ANSWER]["source"] = "mine"
    term.cells[TASK:WRITTEN] = [term.cells[n] for n in order]
    term.save()
    is_moved = CHECK in order
    term.correct(
        *("midle", "middle") if is_moved else ("def double(number)", "def double(number=0)")
    )
    assert "you edited" not in term.update()
    found = texts(term.notebook)
    assert found.count("mine") == 1 and term.lesson[ANSWER] not in found


def test_a_cell_that_both_changed_is_there_twice_and_never_more(term):
    mine = term.cells[VALUES]["source"] = "values = sorted([3, 1, 2, 9, 4, 100])"
    term.save()
    term.correct("9, 4", "9, 5")
    assert "The lesson changed or dropped a cell that you edited" in term.update()
    term.correct("9, 5", "9, 6")
    assert "you edited" not in term.update()
    assert texts(term.notebook) == [*term.lesson[:TASK], mine, *term.lesson[TASK:]]


def test_cells_that_were_copied_moved_split_or_deleted(term):
    cells = term.cells
    cells[ANSWER]["source"], rest = "def double(n):", added("    return n + n")
    copied = added(text(cells[VALUES]))
    term.cells = [*cells[1:CHECK], rest, *cells[CHECK:-1], copied, cells[0]]
    term.save()
    term.correct("9, 4", "9, 5")
    term.update()
    title, *lesson, end = term.lesson
    lesson[ANSWER - 1 : ANSWER] = ["def double(n):", text(rest)]
    assert texts(term.notebook) == [*lesson, text(copied), title, end]


def test_an_editor_may_drop_ids_and_rewrite_line_ends(term):
    term.cells[ANSWER]["source"] = "mine"
    term.cells[CHECK]["source"] = check = text(term.cells[CHECK]).replace("# mrlab", "mrlab")
    term.cells[VALUES]["source"] = values = "values = sorted([3, 1, 2, 9, 4, 100])"
    for cell in term.cells:
        del cell["id"]
        cell["source"] = text(cell).replace("\n", "\r\n") + "\r\n"
    notebook = {"cells": term.cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 2}
    term.notebook.write_text(json.dumps(notebook), "utf-8-sig")
    assert term.update() == "Your copy is up to date."
    term.correct("midle", "middle")
    term.update()
    expected = term.lesson
    expected[VALUES], expected[ANSWER], expected[CHECK] = values, "mine", check
    assert [each.replace("\r", "").strip() for each in texts(term.notebook)] == expected
    assert json.loads(term.notebook.read_bytes())["nbformat_minor"] == 5


def test_a_notebook_that_jupyterlab_saved_over_the_update_is_updated_again(term):
    term.correct("midle", "middle")
    term.update()
    term.cells[ANSWER]["source"] = "unsaved until now"
    term.save()
    term.update(term.handout)
    assert set(texts(term.notebook)) - set(term.lesson) == {"unsaved until now"}
    assert term.lesson[TYPO] in texts(term.notebook)


def test_a_notebook_that_is_saved_during_the_update_is_not_replaced(term, monkeypatch):
    term.correct("midle", "middle")
    handout, sync = term.hand_out(), os.fsync
    term.cells[ANSWER]["source"] = "just saved"
    monkeypatch.setattr(os, "fsync", lambda file: (sync(file), term.save()))
    status, _, error = term.cli("update", term.copy, "--from", handout)
    assert status == 1 and "was saved during the update" in error
    assert "just saved" in texts(term.notebook)


def test_a_renamed_notebook_is_updated_and_a_deleted_one_comes_back(term):
    mine = term.notebook.rename(term.copy / "Li Na.ipynb")
    (term.copy / "52-modes.ipynb").unlink()
    term.correct("midle", "middle")
    said = term.update()
    assert texts(mine) == term.lesson and not term.notebook.exists()
    assert "52-modes.ipynb: added." in said


def test_a_students_spare_copy_is_left_alone(term):
    spare = Path(shutil.copy(term.notebook, term.copy / "51-medians-Copy1.ipynb"))
    term.correct("midle", "middle")
    term.update()
    assert spare.read_bytes() == (term.folder / "first" / NOTEBOOK).read_bytes()


@pytest.mark.parametrize(
    "data",
    [
        b'{"cells": [{"sour',
        b"",
        b'{"cells": [7]}',
        b'{"cells": [{"cell_type": "code", "source": "", "metadata": {"nbgrader": {}}}]}',
    ],
)
def test_a_damaged_notebook_or_an_assignment_stays_and_the_others_are_updated(term, data):
    term.notebook.write_bytes(data)
    (term.folder / "course/52-modes/lesson.py").write_text(OTHER_LESSON + "# %%\nmore = 1\n")
    status, _, error = term.cli("update", term.copy, "--from", term.hand_out())
    assert status == 1 and NOTEBOOK in error and "another name" in error
    assert snapshot(term.copy) == snapshot(term.handout) | {NOTEBOOK: data}


def renumber(term):
    term.correct("51-", "53-")
    (term.lab / "exercises.py").write_text(EXERCISES.replace("51-", "53-"))
    term.lab = term.lab.rename(term.lab.with_name("53-middles"))


def test_work_follows_a_lab_that_the_lecturer_renamed(term):
    term.cells[WRITTEN]["source"] = "mine"
    term.save()
    renumber(term)
    assert f"{NOTEBOOK}: renamed to 53-middles.ipynb." in term.update()
    expected = texts(term.handout / "53-middles.ipynb")
    expected[WRITTEN] = "mine"
    assert texts(term.copy / "53-middles.ipynb") == expected
    assert snapshot(term.copy).keys() == snapshot(term.handout).keys()


def test_a_removed_lab_is_deleted_only_if_it_is_untouched(term):
    term.cells[ANSWER]["source"] = "mine"
    term.save()
    before = term.notebook.read_bytes()
    shutil.rmtree(term.lab)
    assert f"{NOTEBOOK}: removed from the course. Yours stays." in term.update()
    assert snapshot(term.copy) == snapshot(term.handout) | {NOTEBOOK: before}
    assert not (term.copy / "mrlab-checks" / "51-medians").exists()


def test_a_file_that_the_student_edited_stays_and_the_new_one_goes_beside_it(term):
    (term.copy / DATA).write_bytes(b"mine")
    assert term.update() == "Your copy is up to date."
    for data in (b"2", b"3"):
        (term.lab / "files" / DATA).write_bytes(data)
        assert f"The new one is {DATA}.new." in term.update()
        assert snapshot(term.copy) == snapshot(term.handout) | {DATA: b"mine", f"{DATA}.new": data}


class Unmarked(zipfile.ZipInfo):
    """An entry whose name is bytes in an encoding that the zip does not state."""

    def _encodeFilenameFlags(self):  # noqa: N802
        return self.filename.encode("latin-1"), 0


def zipped(folder, name_of=str, extra=()):
    with zipfile.ZipFile(path := folder.with_suffix(".zip"), "w") as archive:
        for name, data in [*snapshot(folder).items(), *extra]:
            archive.writestr(name_of(name), data)
    return path


def unmarked(name, encoding):
    return Unmarked(name.encode(encoding).decode("latin-1"))


@pytest.mark.parametrize(
    "name_of",
    [
        str,
        lambda name: f"week 5/{name}",
        lambda name: unmarked(unicodedata.normalize("NFD", f"第五周/{name}"), "utf-8"),
        lambda name: unmarked(f"第五周/{name}".replace("/", "\\"), "gbk"),
    ],
    ids=["flat", "enclosed", "macOS", "Windows"],
)
def test_a_zip_gives_what_its_folder_does(term, name_of):
    term.correct("midle", "middle")
    (term.lab / "files" / DATA).write_bytes(b"2")
    litter = ["__MACOSX/mrlab-checks/._edition.json", "mrlab-checks/.DS_Store", "Thumbs.db"]
    term.update(zipped(term.hand_out(), name_of, [(name, b"\0") for name in litter]))
    assert snapshot(term.copy) == snapshot(term.handout)


def test_a_handout_may_be_unpacked_into_a_folder_and_have_gits_line_ends(term):
    term.correct("midle", "middle")
    inner = shutil.copytree(term.hand_out(), term.folder / "download" / "week 5")
    for path in (inner / NOTEBOOK, inner / DATA):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    term.update(inner.parent)
    assert texts(term.notebook) == term.lesson
    term.update(term.handout)
    assert snapshot(term.copy) == snapshot(term.handout)


def edit_record(folder, **changes):
    path = folder / "mrlab-checks" / "edition.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


@pytest.mark.parametrize("name", ["../out.txt", "a/../../out.txt", "..\\out.txt", "/out", "C:out"])
def test_a_path_that_leaves_the_folder_is_refused(term, name):
    handout = term.folder / "first"
    assert "leads out of" in term.refusal("--from", zipped(handout, extra=[(name, b"x")]))
    edit_record(handout, files={name: ""})
    assert "leads out of" in term.refusal("--from", handout)


def test_a_link_out_of_the_handout_is_refused(term):
    (link := term.folder / "first" / DATA).unlink()
    link.symlink_to(term.lab / "lesson.py")
    assert "leads out of" in term.refusal("--from", "first")


def test_what_is_no_whole_handout_is_refused(term, monkeypatch):
    first = term.folder / "first"
    assert "is not a handout" in term.refusal("--from", "course")
    assert "is not a handout" in term.refusal("--from", zipped(term.folder / "course"))
    assert "no file or folder" in term.refusal("--from", "nowhere.zip")
    assert "as a zip" in term.refusal("--from", term.notebook)
    with monkeypatch.context() as patch:
        patch.setattr(source, "LARGEST_ZIP", 1000)
        assert "unpacks to more than" in term.refusal("--from", zipped(first))
    term.cells[ANSWER]["source"] = "a friend's answer"
    write(first / NOTEBOOK, term.cells)
    assert f"{NOTEBOOK} is missing, or has been changed" in term.refusal("--from", first)
    (first / DATA).unlink()
    assert f"{DATA} is missing" in term.refusal("--from", first)


def test_a_later_format_or_another_language_is_refused(term):
    handout = term.hand_out("--locale", "zh_CN")
    del os.environ["MRLAB_LOCALE"]
    assert "--locale en" in term.refusal("--from", handout, "--force")
    edit_record(handout, format=4)
    assert "later mrlab" in term.refusal("--from", handout)
    edit_record(term.copy, format=4)
    assert "later mrlab" in term.refusal("--from", "first")


def test_a_folder_that_is_no_copy_is_refused(cli):
    for folder in (".", "nowhere"):
        status, _, error = cli("update", folder)
        assert status == 1 and "is not a copy of the labs" in error


def test_an_older_handout_or_another_course_needs_force(term):
    term.correct("midle", "middle")
    term.update()
    assert "older" in term.refusal("--from", "first")
    term.update("first", "--force")
    assert snapshot(term.copy) == snapshot(term.folder / "first")
    shutil.copytree(term.folder / "course", term.folder / "other")
    assert "'course', and the handout is of 'other'" in term.refusal(
        "--from", term.hand_out(course="other")
    )
    shutil.rmtree(term.folder / "course")
    (lab := term.folder / "course" / "70-poems").mkdir(parents=True)
    (lab / "lesson.py").write_text("# %%\npoem = 1\n")
    assert "none of the labs" in term.refusal("--from", term.hand_out())


def test_the_installed_course_never_replaces_a_lecturers_in_silence(term):
    assert "your teacher's course" in term.refusal()
    shutil.rmtree(term.copy / "mrlab-checks")
    assert "your teacher's course" in term.refusal()


def work_and_change_everything(term):
    term.cells[ANSWER]["source"], term.cells[VALUES]["source"] = "mine", "values = [100]"
    term.save()
    term.correct("9, 4", "9, 5")
    (term.lab / "files" / DATA).write_bytes(b"2")
    renumber(term)
    shutil.rmtree(term.folder / "course" / "52-modes")
    return term.hand_out()


def contents(folder):
    """The files, but for the ids that are drawn for the student's own cells."""
    return snapshot(folder) | {path.name: texts(path) for path in folder.glob("*.ipynb")}


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failure_at_any_write_loses_nothing_and_the_next_run_finishes(term, failure):
    handout, before = work_and_change_everything(term), snapshot(term.copy)
    start = shutil.copytree(term.copy, term.folder / "start")
    term.update(handout)

    for fatal in count():
        copy, calls = shutil.copytree(start, term.folder / f"copy {fatal}"), count()

        def failing(function, fatal=fatal, calls=calls):
            def call(*arguments, **options):
                if next(calls) == fatal:
                    raise failure
                return function(*arguments, **options)

            return call

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "fsync", failing(lambda file: None))
            for name in ("replace", "unlink"):
                patch.setattr(Path, name, failing(getattr(Path, name)))
            status, _, error = term.cli("update", copy, "--from", handout)
        if status == 0:
            break
        assert "interrupted" in error or "Nothing is lost" in error
        [notebook] = copy.glob("5[13]-*.ipynb")
        assert {"mine", "values = [100]"} <= set(texts(notebook))
        assert set(before.values()) <= {p.read_bytes() for p in copy.rglob("*") if p.is_file()}
        assert term.cli("update", copy, "--from", handout)[0] == 0
        assert contents(copy) == contents(term.copy)
    assert fatal > 20


def test_two_updates_at_once_do_what_one_does(term, monkeypatch):
    handout = work_and_change_everything(term)
    copy = shutil.copytree(term.copy, term.folder / "twice")
    term.update(handout)
    both_have_planned, lock, plans = threading.Barrier(2, timeout=60), updating.FileLock, []
    monkeypatch.setattr(
        updating, "FileLock", lambda path: (both_have_planned.wait(), lock(path))[1]
    )

    def update():
        plans.append(updating.update_copy(copy, handout, force=False)[0])

    threads = [threading.Thread(target=update) for _ in range(2)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert sorted(bool(plan.changes) for plan in plans) == [False, True]
    assert contents(copy) == contents(term.copy)
