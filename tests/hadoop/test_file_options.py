"""Which words of a command get a link. test_access.py and test_school.py run such commands."""

from pathlib import Path

import pytest

from mrlab.hadoop.commands import with_plain_paths
from mrlab.host.folders import write_files
from systems import not_on_windows

pytestmark = not_on_windows("Hadoop")


@pytest.fixture(autouse=True)
def in_awkward_folder(tmp_path, monkeypatch):
    write_files(tmp_path, {"my labs/a.txt": b"", "my labs/lib/b.jar": b""})
    monkeypatch.chdir(tmp_path / "my labs")


def test_each_local_item_leads_to_its_file_without_the_space(tmp_path):
    words = ["hadoop", "jar", "job.jar", "-libjars", "a.txt#x,hdfs:///a.txt,lib/*", "a.txt"]
    *start, items, last = with_plain_paths(words, str(tmp_path))
    first, remote, jars = items.split(",")
    assert (start, remote, last) == (words[:4], "hdfs:///a.txt", "a.txt")
    assert "my labs" not in items and first.endswith("/a.txt#x") and jars.endswith("/*")
    assert Path(first.removesuffix("#x")).samefile("a.txt") and Path(jars).parent.samefile("lib")


@pytest.mark.parametrize("line", ["hdfs fsck -files a.txt", "mapred streaming -files absent.txt,"])
def test_other_words_stay(line, tmp_path):
    assert with_plain_paths(line.split(), str(tmp_path)) == line.split()
