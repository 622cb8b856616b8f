"""Plausible wrong answers: ({text of the solution: its replacement}, part of the message)."""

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
