"""The tests of lab 06: its answers, its key results without MapReduce, and untidy files."""

from collections import Counter

import mrlab
from mrlab.text import read_stopwords, tokenizer

COMPARISON = "return (self.count, self.word) > (other.count, other.word)"
BY_HAND = {
    "heapq.heappop(self.heap)": "self.heap.remove(max(self.heap, key=lambda e: (e.count, e.word)))"
}

WRONG = {
    "06-either-place": [
        ({'int(jobconf_from_env("topn.n", "3"))': 'jobconf_from_env("topn.n", 3)'}, "TypeError"),
        ({"top is not None:": "top:"}, "take 0 for 'not given'"),
        ({'"topn.n"': '"top.n"'}, "exactly that spelling"),
        ({"top is not None:": 'top is not None and not jobconf_from_env("topn.n"):'}, "option win"),
    ],
    "06-rarest": [
        ({") > (other": ") < (other"}, "drop its most frequent word"),
        (
            {"self.word) > (other.count, other.word)": "other.word) > (other.count, self.word)"},
            "drop the later word",
        ),
        ({"heapq.heappop(self.heap)": "pass"}, "Each may send only 2"),
        ({"int(count)": "count"}, "Are the counts numbers"),
        ({"heapq.nsmallest(self.options.top, finalists)": "sorted(finalists)"}, "keep only --top"),
        ({COMPARISON: "..."}, "still has a ... to fill in"),
        ({COMPARISON: "..."} | BY_HAND, "Entry.__lt__ does not say"),
        ({COMPARISON: "return self.count > other.count"} | BY_HAND, "Entry.__lt__ does not say"),
    ],
    "06-trending": [
        ({"else -int(count)": "else 0"}, "subtract the old counts"),
        ({"yield word, sum(changes)": "yield word, max(changes)"}, "subtract the old counts"),
        (
            {"yield word, sum(changes)": "if (rise := sum(changes)) > 0: yield word, rise"},
            "zero or less",
        ),
        ({"heapq.heappop(self.heap)": "pass"}, "Each may send only 2"),
    ],
}

FLOAT = "A count of 7.0 equals 7."
THREE_REDUCERS = 'jobconf={"mapreduce.job.reduces": 3}'
SPLIT = "A word has no white space in it."

RIGHT = {
    "06-either-place": [
        {
            'return int(jobconf_from_env("topn.n", "3"))': (
                'return 3 if (n := jobconf_from_env("topn.n")) is None else int(n)'
            )
        },
    ],
    "06-rarest": [
        {
            "(self.count, self.word) > (other.count, other.word)": (
                "self.count > other.count or self.count == other.count and self.word > other.word"
            ),
            "heapq.nsmallest(self.options.top, finalists)": "sorted(finalists)[: self.options.top]",
        },
        {
            ") > (other": ") < (other",
            "heapq.heappop(self.heap)": "self.heap.sort(); self.heap.pop()",
        },
    ],
    "06-trending": [
        {"reducer=self.add_changes": f"reducer=self.add_changes, {THREE_REDUCERS}"},
        {"reducer=self.add_changes": "combiner=self.add_changes, reducer=self.add_changes"},
    ],
}
EQUIVALENT = {
    "06-rarest": {
        "__lt__: (self.count, self.word) > (other.count, other.word) → "
        "(self.count, self.word) >= (other.count, other.word)": "No two entries are equal.",
        "mapper: line.split('\\t') → line.split()": SPLIT,
        "mapper: int(count) → float(count)": FLOAT,
    },
    "06-trending": {
        "read_change: line.split('\\t') → line.split()": SPLIT,
        "read_change: int(count) → float(count)": FLOAT,
        "send_finalists: ('finalists', (entry.word, entry.rise)) → "
        "('finalist', (entry.word, entry.rise))": "Any one key will do.",
    },
}


def key_results():
    words, stopwords = tokenizer(), read_stopwords(mrlab.corpus("stopwords-en"))
    plays = {
        path.stem: Counter(w for w in words(path.read_text(encoding="utf-8")) if w not in stopwords)
        for path in mrlab.corpus("shakespeare").glob("*.txt")
    }
    everything = sum(plays.values(), Counter())
    three = [plays[title] for title in ("hamlet", "macbeth", "othello")]
    return [
        str(everything.most_common(3)),
        str((len(everything), 2 * 10)),  # two map tasks each send a Top-10
        str(sum(three, Counter()).most_common(3)),
        str([play["lord"] for play in three]),
        str([sum(map(len, three)), 2 * 3]),
    ]


def test_counts_of_one_word_are_added(student):
    for form in student.forms:
        student.tries(form, my_file="茶\t5\nrice\t7\n茶\t4\n")
        assert student.mine.pairs == [("茶", 9), ("rice", 7)]
