"""A run's messages are Chinese, and its data is the same as in English."""

import pytest

import mrlab
from mrlab.errors import InputError, JobError, NotModelledError

TEXT = mrlab.lines(["the cat", "the hat"])


@pytest.fixture
def chinese(monkeypatch):
    monkeypatch.setenv("MRLAB_LOCALE", "zh_CN")


def test_a_result_is_the_same_in_both_locales(monkeypatch):
    first = mrlab.run("wordcount", TEXT)
    monkeypatch.setenv("MRLAB_LOCALE", "zh_CN")
    second = mrlab.run("wordcount", TEXT)
    assert (first.parts, first.counters) == (second.parts, second.counters)
    assert first.to_frame().equals(second.to_frame())
    assert second.cluster == "the simulator"
    assert repr(mrlab.compare(first, second)).startswith("相同：")
    assert repr(first).endswith("（模拟器）：1 个 part 文件，共 3 条记录>")


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("def mapper(self, _, line): return line, 1", "请把 `return` 改为 `yield`"),
        ("def mapper(self, line): yield line, 1", "只有 self 一个参数"),
        ("def mapper(self, _, line): open('absent')", "用 files= 发送"),
        ("def mapper(self, _, line): yield unknown, 1", "都要在其中导入或定义"),
    ],
)
def test_a_failed_task_names_its_line_and_gives_the_right_hint(chinese, job, body, hint):
    with pytest.raises(JobError) as caught:
        mrlab.run(job(body), TEXT)
    assert "的 mapper 在处理 lines.txt 第 1 行时出错。该行内容：'the cat'" in str(caught.value)
    assert hint in str(caught.value).splitlines()[-1]


def test_a_failed_command(chinese):
    with pytest.raises(JobError, match="没有名为 no-such-program 的程序"):
        mrlab.run(mrlab.streaming("no-such-program"), TEXT)


def test_a_misspelt_setting(chinese):
    with pytest.raises(NotModelledError, match="。是否想写 mapreduce.job.reduces？"):
        mrlab.run("wordcount", TEXT, jobconf={"mapreduce.job.reducers": 2})


def test_a_file_in_another_encoding(chinese, tmp_path):
    (path := tmp_path / "a.txt").write_bytes("a\n中文".encode("gb18030"))
    with pytest.raises(InputError, match=r"(?s)第 2 行.*encoding=.gb18030. 适用于"):
        mrlab.run("wordcount", path)


def test_braces_in_the_users_text_are_not_placeholders(chinese):
    with pytest.raises(InputError, match=r"lines.txt 第 1 行：'\{place\}' 中没有制表符"):
        mrlab.run("tfidf", mrlab.lines("{place}"))


def test_a_warning_that_counts(chinese, capsys):
    mrlab.run("topn-counts", mrlab.lines(["a\t1", "", "b\t2"]))
    assert "警告：lines.txt：跳过了 1 个空行。" in capsys.readouterr().err
