"""The tests of lab 13: its answers, its key results without MapReduce, and untidy files."""

from itertools import pairwise

import numpy as np

import mrlab
from mrlab.text import tokenizer

STRIPES = """\
%%job
from collections import Counter
from mrjob.job import MRJob
class MarketShare(MRJob):
    JOBCONF = {"mapreduce.job.reduces": 3}
    def mapper(self, _, line):
        airport, carrier, seats = line.split()
        yield airport, {carrier: int(seats)}
    def reducer(self, airport, stripes):
        row = sum(map(Counter, stripes), Counter())
        for carrier in row:
            yield (airport, carrier), row[carrier] / sum(row.values())
"""

KEEPS_ALL = """\
%%job
from mrjob.job import MRJob
from mrlab.keys import by_first_item
class MarketShare(MRJob):
    JOBCONF = by_first_item(3)
    def mapper(self, _, line):
        airport, carrier, seats = line.split()
        yield (airport, carrier), int(seats)
    def reducer_init(self):
        self.seats = {}
    def reducer(self, pair, seats):
        self.seats[tuple(pair)] = sum(seats)
    def reducer_final(self):
        for pair, seats in self.seats.items():
            yield pair, seats / sum(n for other, n in self.seats.items() if other[0] == pair[0])
"""

WRONG = {
    "13-baskets": [
        ({"row = Counter()": "row = {}"}, "add the stripes"),
        ({"set(line.split())": "line.split()"}, "only once for a pair"),
        ({"yield item, row": "if row: yield item, row"}, "an empty stripe"),
    ],
    "13-market-share": [
        ({"by_first_item(3)": "{}"}, "one step with three reducers"),
        ({"JOBCONF = by_first_item(3)": 'JOBCONF = {"mapreduce.job.reduces": 3}'}, "same reducer"),
        ({"sum(seats) / self.total": "round(sum(seats) / self.total, 3)"}, "Do not round"),
        ({'"*"), int(seats)': '"*"), 1'}, "add seats, not lines"),
        (STRIPES, "each pair is a key"),
        (KEEPS_ALL, "no key holds an airport's total"),
    ],
    "13-vector-matrix": [
        ({"yield column, self": "yield row, self"}, "add up by column"),
        ({"self.vector.get(row, 0)": "self.vector[row]"}, "KeyError"),
        ({"total != 0": "total > 0"}, "keep a negative sum"),
    ],
}

COMBINER = "    def combiner(self, pair, seats):\n        yield pair, sum(seats)\n\n"

RIGHT = {
    "13-baskets": [
        {"{other: 1 for other in items if other != item}": "sorted(items - {item})"},
        {"yield item, row": "yield item, dict(sorted(row.items()))"},
    ],
    "13-market-share": [
        {'(airport, "*")': '(airport, "")', 'pair[1] == "*"': "not pair[1]"},
        {"    def mapper": f"{COMBINER}    def mapper"},
    ],
    "13-vector-matrix": [
        {
            "yield column, self.vector.get(row, 0) *": (
                "if row in self.vector: yield column, self.vector[row] *"
            ),
            "fsum(products)": "sum(products)",
        }
    ],
}
EQUIVALENT = {
    "13-market-share": {
        "mapper: line.split() → line.split(' ')": "The fields have one space between them.",
        "mapper: int(seats) → float(seats)": "7.0 equals 7.",
    },
    "13-vector-matrix": {
        "mapper: line.split() → line.split(' ')": "The fields have one space between them.",
    },
}


def next_word_shares():
    words, text = tokenizer(), (mrlab.corpus("shakespeare") / "hamlet.txt").read_text("utf-8")
    pairs = np.array([pair for line in text.splitlines() for pair in pairwise(words(line))])
    names, places = np.unique(pairs, return_inverse=True)
    counts = np.zeros((len(names), len(names)))
    np.add.at(counts, tuple(places.reshape(-1, 2).T), 1)
    return names.tolist(), counts / counts.sum(axis=1, keepdims=True).clip(1)


def key_results():
    names, m = next_word_shares()
    my, ay, lord = map(names.index, ["my", "ay", "lord"])
    after_my = {names[j]: round(float(m[my, j]), 3) for j in np.argsort(-m[my])[:3]}
    top = np.argsort(-(m > 0).sum(axis=1), kind="stable")[:50]
    entries = (m[np.ix_(top, top)] > 0).astype(int)
    return [
        f"1.0 {after_my}",
        f"[{m[ay, lord]:g}, {m[ay] @ m[:, lord]:.3f}]",
        f"as NumPy: True\nentries: {entries.sum()} products: {(entries @ entries).sum()}",
    ]


def test_the_next_words_get_their_shares(student):
    for form in student.forms:
        student.tries(form, my_file="The owl saw the moon.\nThe owl slept, 月亮\n" * 3)
        assert student.row(student.mine, "the") == {"moon": 1 / 3, "owl": 2 / 3}
