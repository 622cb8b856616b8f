"""The tests of lab 02: its answers, its key results without MapReduce, and untidy files."""

from collections import Counter
from itertools import accumulate
from pathlib import Path

import mrlab

ONE_TASK_A_FILE = """%%job
from mrjob.compat import jobconf_from_env
from mrjob.job import MRJob


class FileReport(MRJob):
    def mapper_init(self):
        self.lines = self.words = 0

    def mapper(self, _, line):
        self.lines += 1
        self.words += len(line.split())

    def mapper_final(self):
        name = jobconf_from_env("mapreduce.map.input.file").split("/")[-1]
        yield name, (self.lines, self.words)
"""

WRONG = {
    "02-bad-lines": [
        ({"!= 2": "< 2"}, "too many fields"),
        ({'self.increment_counter("Bad lines", "number")': "pass"}, '"number" is 0'),
        ({"int(fields[1])": 'int(fields[1] if fields[1].isdigit() else "")'}, "not isdigit"),
    ],
    "02-read-split": [
        ("def read_split(text, start, end):\n    return text[start:end].split()", "its last line"),
        ({"position <= end": "position < end"}, "the next one will skip it"),
        ({"start < position": "start <= position"}, "read twice"),
        ({"len(line) + 1": "len(line)"}, "fails on the example"),
        ({"text.splitlines()": 'text.split("\\n")'}, "No line starts after the last"),
    ],
    "02-file-report": [
        ({'address.split("/")[-1]': "address"}, "the name alone"),
        ({"line.split()": 'line.split(" ")'}, "a line with no words"),
        ({"lines = words = 0": "lines, words = len(list(lengths)), 0"}, "its values twice"),
        (ONE_TASK_A_FILE, "add up their shares"),
    ],
}

UNPACKING = """%%job
from mrjob.job import MRJob
class Totals(MRJob):
    def mapper(self, _, line):
        problem = "fields"
        try:
            name, number = line.split()
            problem = "number"
            yield name, int(number)
        except ValueError:
            self.increment_counter("Bad lines", problem, 1)
    def reducer(self, name, numbers):
        yield name, sum(numbers)
    combiner = reducer
"""
SEEKING = """
def read_split(text, start, end):
    position = text.find("\\n", start) + 1 if start else 0
    while position <= end and position < len(text):
        stop = text.index("\\n", position)
        yield text[position:stop]
        position = stop + 1
"""
IN_THE_MAPPER = """%%job
import os
from mrjob.compat import jobconf_from_env
from mrjob.job import MRJob
class FileReport(MRJob):
    def mapper_init(self):
        self.lines = self.words = 0
    def mapper(self, _, line):
        self.lines += 1
        self.words += len(line.split())
    def mapper_final(self):
        name = os.path.basename(jobconf_from_env("mapreduce.map.input.file"))
        yield name, (self.lines, self.words)
    def reducer(self, name, pairs):
        yield name, [sum(column) for column in zip(*pairs)]
"""

RIGHT = {"02-bad-lines": [UNPACKING], "02-read-split": [SEEKING], "02-file-report": [IN_THE_MAPPER]}
EQUIVALENT = {}

BLOCK = 2**20


def plays():
    paths = sorted(mrlab.corpus("shakespeare").glob("*.txt"))
    return b"".join(path.read_bytes() for path in paths)


def lines_of_each_split():
    starts = accumulate(map(len, plays().splitlines(keepends=True)[:-1]), initial=0)
    return list(Counter(max(start - 1, 0) // BLOCK for start in starts).values())


def key_results_on_hadoop():
    data = plays()
    blocks = [str(len(data[start : start + BLOCK])) for start in range(0, len(data), BLOCK)]
    return [repr(blocks), repr([str(count) for count in lines_of_each_split()])]


def key_results():
    lines = plays().splitlines()
    return [
        repr(lines_of_each_split()),
        repr(("lines", len(lines))),
        f"'empty lines': {sum(not line.strip() for line in lines)}",
    ]


def test_the_copy_is_one_that_hadoop_can_read(student):
    for form in student.forms:
        student.tries(form, my_file="月亮\n")
        lines = ["月亮", ""] if "blank lines" in form else ["月亮"]
        assert Path("lab02-copy.txt").read_text(encoding="utf-8").splitlines() == lines
        assert student.mine.pairs == [("lines", len(lines))]


def test_gbk_that_is_not_named_is_refused(student):
    with student.gets(UnicodeDecodeError, "utf-8"):
        student.tries(suffix=".csv", my_file="课程,成绩\n数学,90\n".encode("gbk"))


def test_lines_are_counted_on_hadoop(student):
    student.tries(
        "GBK with no last line end", my_file="The owl saw the moon.\nThe owl slept, 月亮\n" * 3
    )
    assert student.mine_there.pairs == [("lines", 6)]
