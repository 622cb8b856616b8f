"""The Java jobs of notebooks/java reach a student twice: as files, and as cells of a lab."""

import pytest

from mrlab.course.copies import JAVA
from mrlab.course.editions import student_edition
from mrlab.errors import InputError


def test_init_copies_the_java_jobs_and_keeps_a_changed_one(cli, tmp_path):
    assert cli("init", "course", files={"course/java/TopN.java": "my work"})[0] == 0
    copied = {path.name: path.read_bytes() for path in (tmp_path / "course/java").iterdir()}
    assert copied.pop("TopN.java") == b"my work"
    assert {"WordCount.java", "Entry.java", "Words.java", "cut_words.py"} <= copied.keys()
    assert all(data == (JAVA / name).read_bytes() for name, data in copied.items())


def test_a_job_cell_may_name_a_java_file(tmp_path):
    source = tmp_path / "42-java.py"
    source.write_text('# %% job="Words.java"\n')
    (cell,) = student_edition(source).cells
    assert f"{cell.source}\n" == "%%java\n" + (JAVA / "Words.java").read_text(encoding="utf-8")
    source.write_text('# %% job="Absent.java"\n')
    with pytest.raises(InputError, match=r"name one of .*WordCount\.java"):
        student_edition(source)
