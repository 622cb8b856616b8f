"""Answers that are right in another way, and the mutants that are right too, with the reason."""

COMPOSITE_KEY = """%%job
from mrjob.job import MRJob
class ExitPages(MRJob):
    last = None
    def mapper(self, _, line):
        visitor, second, page = line.split()
        yield (visitor, second.zfill(12)), page
    def reducer(self, key, pages):
        visitor, second = key[0], int(key[1])
        if self.last and (self.last[0][0] != visitor or second - self.last[0][1] > 1800):
            yield self.last
        self.last = (visitor, second), next(pages)
    def reducer_final(self):
        if self.last:
            yield self.last
    JOBCONF = {"mapreduce.job.reduces": 1}
"""

RIGHT = {
    "12-split-points": [{"i * len(keys) // reducers": "int(len(keys) * i / reducers)"}],
    "12-largest-first": [
        {
            "yield sortable(-int(size)), name": "yield (sortable(-int(size)), name), name",
            "from_sortable(key)": "from_sortable(key[0])",
        },
        {
            "sortable(-int(size))": 'f"{10**12 - int(size):013d}"',
            "-from_sortable(key)": "10**12 - int(key)",
        },
    ],
    "12-exit-pages": [
        {"sortable(int(second))": "second.zfill(12)", "from_sortable(text)": "int(text)"},
        COMPOSITE_KEY,
    ],
}
EQUIVALENT = {
    "12-largest-first": {
        "mapper: line.split() → line.split(' ')": "The fields have one space between them.",
        "mapper: size != '-' → size > '-'": "A digit sorts after '-'.",
        "mapper: int(size) → float(size)": "7.0 equals 7.",
    },
    "12-exit-pages": {
        "mapper: line.split() → line.split(' ')": "The fields have one space between them.",
        "mapper: int(second) → float(second)": "7.0 equals 7.",
    },
}
