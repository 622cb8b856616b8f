"""Which of an assignment's files students get."""

from pathlib import Path

import pytest

from mrlab import MrlabError
from mrlab.grading.files import LIST, listed_files
from mrlab.host.folders import write_files
from mrlab.planning.cellfiles import HEADER

FILES = dict.fromkeys(["a b.txt", "数据/c.csv", "solution.py"], b"text")
FILES |= dict.fromkeys(["mr_job.py", "数据/mr_job.py"], HEADER.encode())


def test_a_list_names_files_and_folders(tmp_path):
    write_files(tmp_path, FILES)
    assert listed_files(tmp_path) == []
    (tmp_path / LIST).write_bytes("a b.txt \r\n\r\n数据/\r\n".encode("utf-8-sig"))
    assert listed_files(tmp_path) == [Path("a b.txt"), Path("数据/c.csv")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"absent.txt", "not in its folder"),
        (b"..", "not in its folder"),
        (b"mr_job.py", "may hold a solution"),
        ("数据".encode("gbk"), "as UTF-8"),
    ],
)
def test_a_faulty_list_is_refused(tmp_path, line, message):
    write_files(tmp_path, FILES | {LIST: line})
    with pytest.raises(MrlabError, match=message):
        listed_files(tmp_path)
