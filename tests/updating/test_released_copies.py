"""Copies that the releases made, with a term's work in them, become today's."""

import hashlib
import json
import re
import shutil

import nbformat
import pytest

from copies import added, read, run, snapshot, stamps, text, texts, write
from mrlab.course.updating.plan import released, released_lessons
from releases import ROOT

CHECK = re.compile(r'^# mrlab\.exercises\.solution\("(.*)"\)', re.M)


def work_in(path, has_ids):
    """Answer everything, and add and edit cells. Returns the cells that now hold work."""
    cells, work = [], []
    old = read(path)
    for n, (cell, below) in enumerate(zip(old, [*old[1:], added("")], strict=True)):
        cells.append(cell)
        if below["cell_type"] == "code" and (check := CHECK.search(text(below))):
            cell["source"] = f"# my answer to {check[1]}"
            work.append(cell)
        elif n % 7 == 3 and not CHECK.search(text(cell)):
            cell["source"] = f"{text(cell)}\n# my edit {n}"
            work.append(cell)
        elif n % 7 == 5:
            cells.append(added(f"my_cell = {n}"))
            work.append(cells[-1])
    for cell in work:
        if cell["cell_type"] == "code":
            run(cell)
    for cell in [] if has_ids else cells:
        cell["id"] = added("")["id"]
    write(path, cells)
    return work


def check_notebook(path, work, lesson):
    cells, found = read(path), texts(path)
    for cell in work:
        assert found.count(text(cell)) == 1
        assert cells[found.index(text(cell))].get("outputs") == cell.get("outputs")
    mine = {text(cell) for cell in work}
    originals = {re.sub(r"\n# my edit \d+$", "", each): each for each in mine}
    expected = [originals.get(each, each) for each in lesson]
    for n, below in enumerate(lesson[1:]):
        check = CHECK.search(below)
        if check and (answer := f"# my answer to {check[1]}") in mine:
            expected[n] = answer
    # Today's lesson, in its order, with no old cell and nothing twice.
    others = mine - set(expected)
    assert [originals.get(each, each) for each in found if each not in others] == expected


@pytest.mark.parametrize(
    ("release", "locale"),
    [("48ab422", "en"), ("cec658c", "en"), ("cec658c", "zh_CN")],  # the first had no Chinese
    indirect=["release"],
)
def test_a_released_copy_keeps_all_work_and_gets_todays_lesson(release, locale, cli, tmp_path):
    today = ROOT / "notebooks" / ("" if locale == "en" else locale)
    copy = tmp_path / "my labs"
    release.mrlab("init", copy, *["--locale", locale] * (locale != "en"))
    old = sorted(copy.glob("*.ipynb"))
    # Every third has been through an editor that gives cells ids of its own.
    work = {path.name: work_in(path, has_ids=n % 3) for n, path in enumerate(old)}
    before = snapshot(copy)

    assert cli("update", copy)[::2] == (0, "")

    for lesson in today.glob("*.ipynb"):
        check_notebook(copy / lesson.name, work.get(lesson.name, []), texts(lesson))
    nbformat.validate(json.loads(old[0].read_bytes()))
    assert snapshot(copy / "java") == {
        path.name: path.read_bytes() for path in (ROOT / "notebooks" / "java").glob("*.*")
    }
    edition = json.loads((copy / "mrlab-checks" / "edition.json").read_bytes())
    assert (edition["format"], edition["locale"]) == (3, locale)
    [backup] = (copy / "mrlab-backups").glob("2*")
    assert all((backup / path.name).read_bytes() == before[path.name] for path in old)
    once = stamps(copy)
    assert cli("update", copy)[0] == 0
    assert stamps(copy) == once


def test_the_record_of_the_releases_is_true(release):
    folder = release.root / "notebooks"
    for path in [*folder.rglob("*.ipynb"), *folder.glob("java/*.*")]:
        assert hashlib.sha256(path.read_bytes()).hexdigest() in released()["files"]
        if path.suffix == ".ipynb":
            assert [cell["id"][:8] for cell in read(path)] in released_lessons()


def test_a_released_copy_takes_a_lecturers_course(release, cli, tmp_path):
    for lab in (ROOT / "notebooks" / "source").glob("0[12]-*"):
        shutil.copytree(lab, tmp_path / "course" / lab.name)
    cli("init", "handout", "--course", "course")
    (tmp_path / "copy").mkdir()
    for path in (release.root / "notebooks").glob("0[134]-*.ipynb"):
        shutil.copy(path, tmp_path / "copy")
    [worked] = tmp_path.glob("copy/03-*")
    work_in(worked, has_ids=True)
    before = worked.read_bytes()

    status, rows, _ = cli("update", "copy", "--from", "handout")

    assert status == 0
    assert [f"{worked.name}: removed from the course. Yours stays."] in rows
    assert snapshot(tmp_path / "copy") == snapshot(tmp_path / "handout") | {worked.name: before}
