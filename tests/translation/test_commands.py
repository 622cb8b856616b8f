"""The terminal in Chinese, and the labs that it copies."""

import pytest

import mrlab
from mrlab.course import copies
from mrlab.host.folders import bundled

LAB = "01-map-shuffle-reduce.ipynb"


def test_init_makes_the_chinese_edition_as_it_is_stored(cli, tmp_path):
    stored = copies.labs(bundled("notebooks") / "zh_CN")
    status, rows, message = cli("init", "中文", "--locale", "zh_CN")
    assert (status, rows[0], message) == (0, [f"已将 {len(stored)} 个实验复制到 中文。"], "")
    for ours in stored:
        assert (tmp_path / "中文" / ours.name).read_bytes() == ours.read_bytes(), ours.name


def test_english_labs_are_kept_and_the_student_is_told(cli, tmp_path):
    before = (bundled("notebooks") / LAB).read_bytes()
    message = cli("init", "labs", "--locale", "zh_CN", files={f"labs/{LAB}": before})[2]
    assert "已有其他语言的实验" in message
    assert (tmp_path / "labs" / LAB).read_bytes() == before


def test_lab_opens_the_chinese_edition(cli, monkeypatch):
    opened = []
    monkeypatch.setattr(copies, "open_lab", lambda *given: opened.append(given))
    cli("lab", "--locale", "zh_CN", "--port", "8899")
    cli("lab", bundled("notebooks"), "--locale=zh_CN")
    assert [options for _, options in opened] == [["--port", "8899"], []]
    assert all("set_locale" in (folder / LAB).read_text("utf-8") for folder, _ in opened)


def test_the_variable_changes_messages_and_no_data(cli, monkeypatch):
    english = cli("run", "topn", mrlab.corpus("tiny"))
    monkeypatch.setenv("MRLAB_LOCALE", "zh_CN")
    assert cli("run", "topn", mrlab.corpus("tiny")) == english
    assert "文件夹 absent 不存在" in cli("lab", "absent")[2]
    assert "英文" in cli("corpus")[1][0][0]


def test_an_unknown_locale_is_refused_with_the_known_ones(cli, monkeypatch, tmp_path):
    status, _, message = cli("init", "labs", "--locale", "zh")
    assert status == 1 and "en, zh_CN" in message and not (tmp_path / "labs").exists()
    monkeypatch.setenv("MRLAB_LOCALE", "fr")
    assert cli("corpus")[0] == 1
    with pytest.raises(mrlab.MrlabError, match="en, zh_CN"):
        mrlab.set_locale("chinese")
