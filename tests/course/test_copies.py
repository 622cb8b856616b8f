"""A student's copy of the labs: making it, and opening it."""

import errno
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser import CHROMIUM, jupyterlab
from mrlab.course.copies import edition_folder, labs, language_of


def test_init_on_a_full_disk_leaves_whole_labs_and_the_next_adds_the_rest(cli, monkeypatch):
    copy = shutil.copyfile

    def copy_until_the_disk_is_full(source, target):
        if source.name < "03":
            return copy(source, target)
        target.write_bytes(source.read_bytes()[:1000])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfile", copy_until_the_disk_is_full)
        status, _, message = cli("init", "course")
    assert status == 1 and "No space left" in message
    assert sorted(path.name[:2] for path in Path("course").iterdir()) == ["00", "01", "02"]
    assert cli("init", "course")[0] == 0
    copies, ours = (map(Path.read_bytes, labs(each)) for each in (Path("course"), edition_folder()))
    assert list(copies) == list(ours)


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
