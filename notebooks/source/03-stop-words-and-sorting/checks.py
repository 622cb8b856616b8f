"""The tests of lab 03: its answers, its key results without MapReduce, and untidy files."""

from collections import Counter
from pathlib import Path

import mrlab
from mrlab.text import tokenizer

WRONG = {
    "03-modern-spelling": [
        ({"text.lower()": "text"}, "lower-case the table too"),
        ({"get(word, word)": "get(word)"}, "not in the table kept"),
        ({"row.split()": 'row.split(" ")'}, "ValueError"),
    ],
    "03-longest-words": [
        ({"-k1,1nr": "-k1,1r"}, "sorted as text"),
        ({"for word in values:": "for word in set(values):"}, "A set has no order"),
        ({"if word != previous:": "if word:"}, "each word written once"),
        ({'"stream.num.map.output.key.fields": 2,': "", " -k2,2": ""}, "part of the sort key"),
        ({'"mapreduce.job.reduces": 1,': ""}, "set mapreduce.job.reduces to 1"),
    ],
    "03-count-of-counts": [
        ({", jobconf=lowest_first": ""}, "sorted as text"),
        ({"-k1,1n": "-k1,1nr"}, "lowest count first"),
        ({"yield count, 1": "yield count, count"}, "each different word once"),
        ({'"mapreduce.job.reduces": 1,': ""}, "set mapreduce.job.reduces to 1"),
    ],
}

ONE_KEY = """%%job
from mrjob.job import MRJob
from mrlab.text import tokenizer
class LongestWords(MRJob):
    def mapper(self, _, line):
        for word in tokenizer("en")(line):
            yield None, word
    def reducer(self, _, words):
        for word in sorted(set(words), key=lambda word: (-len(word), word)):
            yield word, len(word)
"""

RIGHT = {
    "03-modern-spelling": [
        {
            "for row in text.lower().splitlines():": "for row in []:",
            "self.modern = {}": "found = words(text)\n"
            "        self.modern = dict(zip(found[::2], found[1::2]))",
        },
    ],
    "03-longest-words": [
        {"for word in values:": "for word in sorted(set(values)):"},
        {"yield len(word), word": "yield -len(word), word", "1nr": "1n", "word, key": "word, -key"},
        ONE_KEY,  # one key goes to one reducer, however many there are
    ],
    "03-count-of-counts": [
        {
            '"-k1,1n"': '"-k1,1"',
            "yield count, 1": 'yield f"{count:09}", 1',
            "reducer=self.add, jobconf": "reducer=self.as_number, jobconf",
            "    def add(": "    def as_number(self, key, ones):\n"
            "        yield int(key), sum(ones)\n    def add(",
        },
    ],
}
EQUIVALENT = {
    "03-modern-spelling": {
        "mapper_init: row.strip() → row": "The task promises empty lines, not lines of spaces.",
    },
    "03-longest-words": {"top: 2 → 3": "A record has two fields, so the key is the same."},
    "03-count-of-counts": {
        "steps: MRStep(mapper=self.find_words, combiner=self.add, reducer=self.add) → "
        "MRStep(mapper=self.find_words, reducer=self.add)": "The task asks for no combiner.",
    },
}


def key_results():
    words = tokenizer("en")
    stopwords = set(mrlab.corpus("stopwords-en").read_text("utf-8").split())
    plays = mrlab.corpus("shakespeare")

    def kept(text):
        return Counter(word for word in words(text) if word not in stopwords)

    text = (plays / "romeo-and-juliet.txt").read_text("utf-8")
    romeo = kept(text)
    ranking = sorted(romeo, key=lambda word: (-romeo[word], word))
    everything = kept("\n".join(play.read_text("utf-8") for play in plays.glob("*.txt")))
    return [
        f"'Times read': {len(text.splitlines())}",
        f"{romeo.total():,} of {len(words(text)):,} words kept",
        *(f"{w}: {romeo[w]} times, rank {ranking.index(w) + 1}" for w in ("love", "death")),
        f"step 1 yielded {everything.total():,} records",
        f"step 2 yielded {len(everything):,} records",
    ]


def test_the_counts_are_saved(student):
    for form in student.forms:
        student.tries(form, my_file="Exit the owl, owl, 月亮\n")
        table = Path("lab03-counts.csv")
        assert table.read_text("utf-8-sig").split() == ["word,count", "owl,2", "月亮,1"]
        table.unlink()
