import pandas as pd
import pytest

import mrlab
from mrlab.errors import InputError

ECHO = """
def mapper(self, _, line):
    with open("side.txt", encoding="utf-8", newline="") as file:
        yield line, file.read()
"""


def seen(job, source):
    return mrlab.run(job(ECHO), mrlab.lines("x"), files={"side.txt": source}).pairs[0][1]


def test_lines_are_a_side_file(job):
    assert seen(job, mrlab.lines("月亮\r\nb")) == "月亮\nb\n"
    assert seen(job, mrlab.lines(pd.DataFrame({"code": ["JFK"], "feet": [13]}))) == "JFK\t13\n"


def test_a_result_is_its_part_files_joined(job):
    counter = job("def reducer(self, _, lines):\n    yield from ((n, 1) for n in lines)", "c.py")
    parts = mrlab.run(counter, mrlab.lines("a"), jobconf={"mapreduce.job.reduces": 3})
    assert seen(job, parts) == seen(job, parts.steps[0]) == '"a"\t1\n'
    mapper = job("def mapper(self, _, line):\n    yield line, 1", "m.py")
    parts = mrlab.run(mapper, [mrlab.lines("bb", name="b"), mrlab.lines("a", name="a")])
    assert len(parts.parts) > 1
    assert seen(job, parts) == '"bb"\t1\n"a"\t1\n'


def test_the_audit_takes_them(job):
    counts = mrlab.run("wordcount", mrlab.lines("a b a"))
    for source in (counts, mrlab.lines("a")):
        assert mrlab.audit(job(ECHO), mrlab.lines("x"), files={"side.txt": source})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["side.txt"], "files is a dict"),
        ("side.txt", "files is a dict"),
        (pd.DataFrame({"a": [1]}), "This DataFrame is not that"),
        ({"side.txt": ["a", "b"]}, r"'side.txt' is a path, .* not a list. mrlab.lines"),
        ({"side.txt": None}, "not a NoneType"),
        ({"side.txt": "a\nb"}, "a string is a path"),
        ({3: b""}, "3 can't name a side file"),
    ],
)
def test_bad_values_are_explained(job, files, message):
    for call in (mrlab.run, mrlab.audit):
        with pytest.raises(InputError, match=message):
            call(job(ECHO), mrlab.lines("x"), files=files)


def test_a_job_that_mentions_hdfs_is_loaded_no_more_often(job, capsys):
    def loads(comment):
        mrlab.run(job(f"print('loaded', file=sys.stderr)  # {comment}\n{ECHO}"), mrlab.lines([]))
        return capsys.readouterr().err.count("loaded")

    assert loads("hdfs://") == loads("") > 0


@pytest.mark.parametrize("call", [mrlab.run, mrlab.audit])
def test_only_hadoop_reads_one_in_hdfs(job, call):
    for options in ({"files": {"side.txt": "hdfs:///a"}}, {"args": ["--files", "hdfs:///a#b"]}):
        with pytest.raises(InputError, match="can't read hdfs:// side files"):
            call(job(ECHO), mrlab.lines("x"), **options)
