"""What tests lab 02: wrong and right answers, and key results computed without MapReduce."""

from collections import Counter
from itertools import accumulate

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


def key_results():
    paths = sorted(mrlab.corpus("shakespeare").glob("*.txt"))
    data = b"".join(path.read_bytes() for path in paths)
    lines = data.splitlines(keepends=True)
    starts = accumulate(map(len, lines[:-1]), initial=0)
    splits = Counter(max(start - 1, 0) // BLOCK for start in starts)
    blocks = [str(len(data[start : start + BLOCK])) for start in range(0, len(data), BLOCK)]
    return [
        repr(blocks),
        repr(list(splits.values())),
        repr([str(count) for count in splits.values()]),
        repr(("lines", len(lines))),
        f"'empty lines': {sum(not line.strip() for line in lines)}",
    ]
