"""What mrlab does for Windows' sake. These run on every system."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import mrlab
from mrlab.errors import InputError, JobError
from mrlab.hadoop.local.wsl import in_wsl, wsl_steps
from systems import WINDOWS, only_on_windows

ONE_TASK = {"mapreduce.job.maps": 1}
# Windows can't remove a file that is open. This makes any system refuse in the same way.
REFUSE_OPEN_FILES = """
import os, psutil
unlink = os.unlink
def refuse(path, **options):
    if any(each.path.endswith(os.fspath(path)) for each in psutil.Process().open_files()):
        raise OSError("it is being used by another process")
    unlink(path, **options)
if os.name != "nt":
    os.unlink = refuse
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(job, text="月 2\na 1\n", **options):
    return mrlab.run(job, mrlab.lines(text), jobconf=ONE_TASK, **options)


@pytest.mark.parametrize("owner", ["self", "Job", "sys.modules[__name__]"])
def test_a_side_file_that_stays_open_fails_no_run_and_is_removed_in_the_end(job, tmp_path, owner):
    job(f"""
        def mapper_init(self): {owner}.side = open("side.txt"); self.itself = self
        def mapper(self, _, line): yield line, {owner}.side.read()
        """)
    program = (
        "import mrlab; print(mrlab.run('job.py', mrlab.lines('a'), files={'side.txt': b'b'}).pairs)"
    )
    (scratch := tmp_path / "scratch").mkdir()
    command = [sys.executable, "-c", REFUSE_OPEN_FILES + program]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"TMPDIR": str(scratch)})
    assert (done.stdout.strip(), done.stderr) == (b"[('a', 'b')]", b"")
    assert list(scratch.iterdir()) == []


def test_settings_keep_their_spelling_in_a_task_and_are_gone_after_it(job):
    body = "def mapper(self, _, line): yield line, [n for n in os.environ if 'my_' in n.lower()]"
    settings = {"my.Top": 3}
    assert mrlab.run(job(body), mrlab.lines("a"), jobconf=settings).pairs == [("a", ["my_Top"])]
    assert "my_Top" not in os.environ


def test_a_task_finds_its_input_as_a_uri(job, tmp_path):
    Path("书.txt").write_text("a")
    body = "def mapper(self, _, line): yield os.environ['mapreduce_map_input_file'], 1"
    [(uri, _)] = mrlab.run(job(body), "书.txt").pairs
    assert uri == f"file:///{(tmp_path / '书.txt').as_posix().lstrip('/')}"


@pytest.mark.parametrize("name", ["/side.txt", *(["C:side.txt", "\\side.txt"] if WINDOWS else [])])
def test_a_side_files_name_cannot_leave_the_tasks_folder(name):
    with pytest.raises(InputError, match="can't name a side file"):
        run("wordcount", files={name: b""})


def test_streaming_takes_a_file_uri(cli, tmp_path):
    uri = f"file:///{(tmp_path / 'a.txt').as_posix().lstrip('/')}"
    words = ("-input", uri, "-output", "out", "-mapper", "cat")
    assert cli("streaming", *words, files={"a.txt": "a"})[0] == 0
    assert Path("out/part-00000").read_bytes() == b"a\t\n"


def test_scripts_run_where_there_is_no_python3_and_no_cat(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "none"))
    Path("r.py").write_text("import sys\nfor line in sys.stdin: print(line[0])")
    job = mrlab.streaming("cat - side.txt", "python3 r.py")
    assert run(job, files={"side.txt": b"b 3\r\n"}).parts == {
        "part-00000": "a\t\nb\t\n月\t\n".encode()
    }


@pytest.mark.parametrize("command", ["cat -n", "wc -l", "sh -c true"])
def test_any_other_program_that_is_missing_is_named(monkeypatch, tmp_path, command):
    monkeypatch.setenv("PATH", str(tmp_path / "none"))
    with pytest.raises(JobError, match=f"no program named {command.split()[0]} ") as error:
        run(mrlab.streaming(command))
    assert ("WSL" in str(error.value)) == WINDOWS


@only_on_windows
def test_windows_own_find_is_not_taken_for_linuxs(monkeypatch):
    system = Path(os.environ["SYSTEMROOT"], "System32")
    assert (system / "find.exe").exists()
    monkeypatch.setenv("PATH", str(system))
    with pytest.raises(JobError, match="no program named find"):
        run(mrlab.streaming("find ."))


@pytest.mark.parametrize(
    ("url", "word"),
    [
        ("file:///C:/Users/%E5%BC%A0%20%E4%B8%89/mrlab", "'/mnt/c/Users/张 三/mrlab'"),
        ("file:///d:/mrlab-0.1.0-py3-none-any.whl", "/mnt/d/mrlab-0.1.0-py3-none-any.whl"),
        ("file://server/share/mrlab", ""),
    ],
)
def test_a_windows_path_as_a_word_for_the_shell_in_wsl(url, word):
    assert in_wsl(url) == word


def test_the_manual_gives_the_doctors_commands():
    manual = (Path(__file__).parents[2] / "docs/student/windows.md").read_text(encoding="utf-8")
    commands = [line.strip() for line in wsl_steps().splitlines() if line.startswith(" " * 7)]
    assert len(commands) > 5
    assert [line for line in commands if line not in manual and "pip install" not in line] == []
