"""A student's copy of the labs: making it, and opening it."""

import errno
import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser import CHROMIUM, jupyterlab
from mrlab.course.copies import labs, language_of
from mrlab.course.outputs import edition_folder

EDITION = Path("course/mrlab-checks/edition.json")


def test_init_on_a_full_disk_leaves_whole_labs_and_the_next_adds_the_rest(cli, monkeypatch):
    copy = shutil.copyfile

    def copy_until_the_disk_is_full(source, target):
        if not source.name.startswith("03-"):
            return copy(source, target)
        target.write_bytes(source.read_bytes()[:1000])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfile", copy_until_the_disk_is_full)
        status, _, message = cli("init", "course")
    assert status == 1 and "No space left" in message
    assert sorted(path.name[:2] for path in Path("course").iterdir()) == ["00", "01", "02", "mr"]
    assert cli("init", "course")[0] == 0
    copies, ours = (map(Path.read_bytes, labs(each)) for each in (Path("course"), edition_folder()))
    assert list(copies) == list(ours)
    files = {path for path in Path("course").rglob("*") if path.is_file()} - {EDITION}
    assert json.loads(EDITION.read_bytes())["files"] == {
        path.relative_to("course").as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in files
    }


def test_init_adds_to_an_old_copy_and_changes_nothing_in_it(cli):
    work = {"course/01-map-shuffle-reduce.ipynb": "my work", "course/java/TopN.java": "mine"}
    status, rows, _ = cli("init", "course", files=work)
    assert status == 0 and rows[2] == ["Kept 1 lab that was there."] and "update" in rows[3][0]
    assert {name: Path(name).read_text() for name in work} == work
    assert len(labs(Path("course"))) == len(labs(edition_folder()))
    assert Path("course/java/Entry.java").is_file()
    # Both would tell `mrlab update` and the checks that lab 01 is of this edition.
    assert not EDITION.exists() and not list(EDITION.parent.glob("01-*"))


def test_a_copy_of_a_later_format_is_refused(cli):
    status, _, message = cli("init", "course", files={str(EDITION): '{"format": 4}'})
    assert status == 1 and "Upgrade mrlab" in message and not labs(Path("course"))


def test_each_edition_tells_its_language():
    assert [language_of(edition_folder() / name) for name in ("", "zh_CN")] == ["en", "zh_CN"]


@pytest.mark.slow
@pytest.mark.xdist_group("explorer")
@pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
def test_chinese_labs_open_with_chinese_menus(cli, tmp_path):
    cli("init", ".", "--locale", "zh_CN")
    del os.environ["MRLAB_LOCALE"]
    with jupyterlab(tmp_path, program=["mrlab", "lab"]) as lab:
        lab.open("00-start-here.ipynb")
        lab.page.get_by_role("menuitem", name="运行", exact=True).click()
        expect(lab.page.get_by_text("运行所有单元格", exact=True)).to_be_visible()
