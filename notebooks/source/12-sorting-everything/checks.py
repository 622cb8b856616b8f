"""The tests of lab 12: its answers, its key results without MapReduce, and untidy files."""

import re

import pandas as pd

import mrlab

WRONG = {
    "12-split-points": [
        ({"sorted(sample)": "sample"}, "sort the sample first"),
        ({"i * len(keys) // reducers": "i * (len(keys) // reducers)"}, "multiply before"),
        ({"sorted(sample)": "sorted(set(sample))"}, "keep the sample's repeats"),
    ],
    "12-largest-first": [
        ({"by_ranges(3)": "{}"}, "three reducers that share the work"),
        ({"by_ranges(3)": '{"mapreduce.job.reduces": 3}'}, "With a hash"),
        ({"sorted(names)": "sorted(set(names))"}, "yield every line"),
        ({'size != "-"': "size"}, "ValueError"),
    ],
    "12-exit-pages": [
        ({"sortable(int(second))": "int(second)", "from_sortable(text)": "text"}, "10 is before 9"),
        ({"> 1800": ">= 1800"}, "more than 1,800"),
        ({"last_second is not None and": "last_second and"}, "also at second 0"),
        ({"in requests": "in sorted(requests)"}, "order itself"),
        (
            {
                "SORT_VALUES = True": "",
                "sortable(int(second))": "int(second)",
                "from_sortable(text)": "text",
                "in requests": "in sorted(requests)",
            },
            "order itself",
        ),
    ],
}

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


def session_lengths():
    text = "".join(path.read_text(encoding="utf-8") for path in mrlab.corpus("weblog").iterdir())
    log = pd.DataFrame(re.findall(r"^(\S+) - - \[(\S+)", text, re.M), columns=["address", "time"])
    log["time"] = pd.to_datetime(log.time, format="%d/%b/%Y:%H:%M:%S")
    log = log.sort_values(["address", "time"])
    session = (log.groupby("address").time.diff() > pd.Timedelta(minutes=30)).cumsum()
    return log.groupby(["address", session]).size()


def key_results():
    flights = pd.read_csv(mrlab.corpus("flights") / "flights.csv")
    delays = flights[flights.month == 1].arr_delay.dropna().astype(int)
    pages = session_lengths()
    return [
        str(sorted([9, 100, -2, 10, -30, 25])),
        f"({len(delays)}, {delays.min()}, {delays.max()})",
        f"sorted: True\nmedian: {delays.median():.0f} mean: {delays.mean():.1f}",
        f", {len(pages)})",
        f"median: {pages.median()} longest: ('{pages.idxmax()[0]}', {pages.max()})",
    ]


VISIT = '10.0.0.1 - - [01/Mar/2024:{} +0800] "GET /月亮 HTTP/1.1" 200 5 "-" "Mozilla/5.0 (X11)"\n'


def test_a_log_that_is_out_of_order_gives_its_sessions(student):
    log = "".join(map(VISIT.format, ["11:00:00", "09:00:00", "09:30:00"]))
    for form in student.forms:
        student.tries(form, my_file=log)
        assert student.mine.pairs == [("10.0.0.1", 2), ("10.0.0.1", 1)]
