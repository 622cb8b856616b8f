"""The advice on what a Chinese input method types."""

import re

import pytest

import mrlab
from mrlab.errors import JobError
from mrlab.host.punctuation import check_punctuation, punctuation_advice
from mrlab.planning.cells import define_java


def advice(source):
    with pytest.raises(SyntaxError) as raised:
        compile(source, "<cell>", "exec")
    return punctuation_advice(raised.value)


@pytest.mark.parametrize(
    ("wide", "meant"),
    [*zip("，（）：“”；【】‘’。！＝＋１《》、", ",():\"\";[]''.!=+1<>,", strict=True)],
)
def test_it_names_the_character_its_line_and_what_to_type(wide, meant):
    said = advice(f"x = 1\nx {wide}")
    assert said.startswith(f"Line 2 has the Chinese character {wide} ")
    assert f"Type {meant} in its place." in said


@pytest.mark.parametrize(
    "source", ["if x:\n\u3000\u3000y", "x\ny\u3000= 1", "if x:\n    y\n  \u3000z"]
)
def test_a_full_width_space(source):
    assert f"Line {len(source.splitlines())} has a full-width space" in advice(source)


@pytest.mark.parametrize(
    ("source", "blamed"),
    [
        ("print（“你好，世界”）  # 好：", "（“”）"),
        ('s = "悟空，八戒"；t = "："', "；"),
        ('s = """，\n：""" ＋ "（"', "＋"),
        ('f"：{a，b}。"', "，"),
        ("1，2", "，"),
        ('print("你好，世界”)', "”"),
        ("print('a‘, 'b')", "‘"),
        ('print(“a，b")', "“"),
        ('print("他说“你好”", "x)', ""),
        ('x = "你好，世界', ""),
        ('x = "it’s', ""),
        ('f("，" 1)  # （', ""),
        ("if x:\ny = '，'", ""),
        ("x = €", ""),
    ],
)
def test_strings_and_comments_are_not_blamed(source, blamed):
    assert "".join(re.findall(r"character (.) ", advice(source))) == blamed


@pytest.mark.parametrize("error", [None, ValueError("，"), SyntaxError(), SyntaxError("，")])
def test_other_errors_get_no_advice(error):
    assert punctuation_advice(error) == ""


@pytest.mark.parametrize(
    ("code", "blamed"),
    [
        ('f（"你好，世界"）；  // 完。', "（）；"),
        ("f(“你好，世界”);", "“”"),
        ('f("你好”);', "”"),
        ("char c = ‘a’，d = '，';", "‘’，"),
        ('String s = "\\"，", t = """\n，"\n""";', ""),
        ("int 个数１, a＄; /* it's\n，*/ char c = '\"';  // \"，", ""),
    ],
)
def test_a_java_cell_is_refused_for_what_is_in_its_code(code, blamed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cell = f"/** 计数：\n“词” */\npublic class Count {{\n{code}\n}}"
    if not blamed:
        assert define_java(cell).__name__ == "Count"
        return
    with pytest.raises(JobError) as raised:
        define_java(cell)
    assert "".join(re.findall(r"Line 5 has the Chinese character (.)", str(raised.value))) == blamed


@pytest.mark.parametrize(
    ("name", "source"),
    [("job.py", "import os\nx\u3000= 1"), ("Job.java", "class Job {\n\u3000}")],
)
def test_a_job_file_gets_the_advice(name, source, tmp_path):
    (tmp_path / name).write_text(source, encoding="utf-8")
    with pytest.raises(JobError, match="Line 2 has a full-width space"):
        mrlab.run(tmp_path / name, mrlab.lines("a"))


@pytest.mark.parametrize(
    ("name", "source"), [("a.txt", "，"), ("a.py", "def"), ("a.py", b"\0\xff")]
)
def test_other_files_and_errors_are_left_to_whoever_reads_them(name, source):
    assert check_punctuation(name, source) is None
