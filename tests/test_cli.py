import subprocess
import sys

import pytest

import mrlab
from mrlab import result

TEXT = {"a.txt": "b a b"}


@pytest.mark.parametrize(
    "words", ["topn a.txt --top 1", "topn --top 1 a.txt", "topn a.txt --engine sim -- --top=1"]
)
def test_options_may_stand_anywhere(cli, words):
    assert cli("run", *words.split(), files=TEXT) == (0, [["b", "2"]], "")


def test_after_the_dashes_all_goes_to_the_job(cli, job):
    path = job("""
        def configure_args(self):
            super().configure_args()
            self.add_passthru_arg("--output")
        def mapper(self, _, line):
            print("hello")
            yield self.options.output, [line, None]
            yield None, "a\\tb"
    """)
    status, rows, message = cli("run", path, "a.txt", "--", "--output", "x", files=TEXT)
    assert (status, rows) == (0, [["x", '["b a b", null]'], ["null", '"a\\tb"']])
    assert "hello" in message


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("run wordcont a.txt", "wordcount, topn"),
        ("run wordcount", "no input"),
        ("run wordcount b.txt", "'b.txt'"),
        ("run wordcount a.txt --enc gbk", "--enc"),
        ("corpus hamlet", "shakespeare"),
        ("lab absent", "mrlab init"),
    ],
)
def test_a_failure_is_one_message(cli, words, expected):
    status, rows, message = cli(*words.split(), files=TEXT)
    assert (status, rows, message.count("\n")) == (1, [], 1)
    assert expected in message


def test_output_is_written_once_and_can_be_read_again(cli, tmp_path):
    assert cli("run", "wordcount", "a.txt", "--output", "out", files=TEXT)[0] == 0
    written = {"part-00000": b"b\t2\na\t1\n", "_SUCCESS": b""}
    assert {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()} == written
    status, _, message = cli("run", "topn", "a.txt", "--top", "1", "--output", "out")
    assert status == 1
    assert "already exists" in message
    assert cli("run", "topn-counts", "out")[1] == [["b", "2"], ["a", "1"]]


def test_an_interrupted_save_leaves_nothing(cli, tmp_path, monkeypatch):
    def interrupted(folder, files):
        (folder / "part-00000").touch()
        raise KeyboardInterrupt

    monkeypatch.setattr(result, "write_files", interrupted)
    assert cli("run", "wordcount", "a.txt", "--output", "out", files=TEXT)[0] == 130
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_init_never_overwrites(cli, tmp_path):
    cli("init", "course")
    lab = sorted((tmp_path / "course").glob("*.ipynb"))[0]
    lab.write_text("my work")
    assert cli("init", "course")[0] == 0
    assert lab.read_text() == "my work"


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import mrlab.cli", {"mrjob", "platformdirs", "pandas", "IPython"}),
        ("import mrlab.cli; mrlab.cli.main(['run', 'topn', sys.argv[1]])", {"pandas", "jieba"}),
    ],
)
def test_little_is_imported(code, unwanted):
    script = f"import sys; {code}; print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script, mrlab.corpus("tiny")])
    loaded = set(output.decode().split())
    assert "mrlab.cli" in loaded
    assert not loaded & unwanted
