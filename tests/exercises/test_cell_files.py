"""A cell replaces or deletes its file only if that is byte for byte as a cell wrote it."""

from pathlib import Path
from typing import Any, NamedTuple

import pytest

from mrlab import MrlabError
from mrlab.planning.cells import define_java, define_job, withdrawn


class Kind(NamedTuple):
    define: Any
    cell: str
    file: Path
    released_header: str  # with no fingerprint

    def fail(self):
        with pytest.raises(MrlabError):
            self.define(self.cell + "(", "" if self.define is define_job else "typo")


JOB = Kind(
    define_job,
    "from mrjob.job import MRJob\nclass Count(MRJob):\n    n = 1\n"
    'if __name__ == "__main__":\n    Count.run()\n',
    Path("mr_count.py"),
    "# Written by a %%job cell. Edit the cell: running it again replaces this file.\n",
)
JAVA = Kind(
    define_java,
    "public class Count {\n  int n = 1;\n}\n",
    Path("Count.java"),
    "// Written by a %%java cell. Edit the cell: running it again replaces this file.\n",
)
pytestmark = pytest.mark.parametrize("kind", [JOB, JAVA], ids=["job", "java"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files():
    return {path.stem: path.read_bytes() for path in Path().rglob("*.*")}


def test_a_file_as_written_is_replaced_and_deleted_in_silence(kind, capsys):
    kind.define(kind.cell)
    kind.define(kind.cell.replace("1", "2"))
    assert len(files()) == 1 and b"n = 2" in kind.file.read_bytes()
    kind.fail()
    assert not files() and capsys.readouterr() == ("", "")


@pytest.mark.parametrize("edit", [(b"n = 1", b"n = 7"), (b"]\n", b"] Mine\n")])
def test_an_edited_file_is_kept_each_time(kind, edit, capsys):
    for number in 1, 2:
        job = kind.define(kind.cell)
        written = kind.file.read_bytes()
        kind.file.write_bytes(edited := written.replace(*edit))
        kind.fail()
        withdrawn(job)
        assert kind.file.read_bytes() == edited != written
        kind.define(kind.cell)
        kept = f"{kind.file.stem}_{number}"
        assert files()[kept] == edited and kind.file.read_bytes() == written
        assert f"kept/{kept}." in capsys.readouterr().err and len(files()) == number + 1


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("n", ["1", "7"])
def test_a_file_from_a_release_is_kept_unless_the_cell_has_its_text(kind, newline, n):
    kind.file.write_text(kind.released_header + kind.cell.replace("1", n), newline=newline)
    old = kind.file.read_bytes()
    kind.fail()
    assert kind.file.read_bytes() == old
    kind.define(kind.cell)
    assert files().get(f"{kind.file.stem}_1") == (None if n == "1" else old)
    assert b"n = 1" in kind.file.read_bytes()
