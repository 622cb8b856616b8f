"""A lab's Java jobs reach a student as files too."""

from mrlab.exercises.catalogue import course_labs


def test_init_copies_the_java_jobs_and_keeps_a_changed_one(cli, tmp_path):
    assert cli("init", "course", files={"course/java/TopN.java": "my work"})[0] == 0
    copied = {path.name: path.read_bytes() for path in (tmp_path / "course/java").iterdir()}
    ours = {path.name: path.read_bytes() for lab in course_labs() for path in lab.files.values()}
    assert copied.pop("TopN.java") == b"my work"
    assert {"WordCount.java", "Entry.java", "Words.java", "cut_words.py"} <= copied.keys()
    assert copied.items() <= ours.items()
