"""The tests of lab 05: its answers, its key results without MapReduce, and untidy files."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import mrlab
from mrlab.text import read_stopwords, tokenizer

ONE_REDUCER = """\
    def steps(self):
        one = {"mapreduce.job.reduces": 1}
        return [MRStep(mapper=self.mapper, reducer=self.reducer, jobconf=one)]

"""

WRONG = {
    "05-longest": [
        ({"-len(word)": "len(word)"}, "is it negative"),
        (
            {
                "insort(self.best, (-len(word), word))": (
                    "self.best = sorted((dict(self.best) | {-len(word): word}).items())"
                )
            },
            "all keep a place",
        ),
    ],
    "05-with-ties": [
        ({"entry[0] <= cut": "entry[0] < cut"}, "keep the words that tie"),
        ({"self.options.top - 1": "self.options.top"}, "Its index is N - 1"),
        (
            {
                "self.best[self.options.top - 1][0]": (
                    "sorted(dict(self.best))[: self.options.top][-1]"
                )
            },
            "N different counts",
        ),
    ],
    "05-each-chapter": [
        (
            {"    def mapper(": '    JOBCONF = {"mapreduce.job.reduces": 3}\n    def mapper('},
            "sets its own number",
        ),
        (
            {"ranked[: self.options.top]": "counts.most_common(self.options.top)"},
            "Counter.most_common",
        ),
        (
            {
                "import MRJob": "import MRJob\nfrom mrjob.step import MRStep",
                "    def mapper(": ONE_REDUCER + "    def mapper(",
            },
            "sets its own number of reducers",
        ),
        ({"(-pair[1], pair[0]))": "(pair[1], pair[0]), reverse=True)"}, "then by word"),
    ],
}

RIGHT = {
    "05-longest": [
        {
            "insort(self.best, (-len(word), word))": (
                "self.best = sorted([*self.best, (-len(word), word)])"
            )
        },
    ],
    "05-with-ties": [
        {
            "self.best = [entry for entry in self.best if entry[0] <= cut]": (
                "while self.best[-1][0] != cut: self.best.pop()"
            )
        },
    ],
    "05-each-chapter": [
        {
            "for word in text.split():": "for word in Counter(text.split()).items():",
            "Counter(values)": "sum((Counter([word] * n) for word, n in values), Counter())",
        },
    ],
}
EQUIVALENT = {
    "05-with-ties": {
        "reducer: len(self.best) > self.options.top → len(self.best) >= self.options.top": (
            "With just N entries, none is below the cut."
        ),
    },
}


def key_results():
    with TemporaryDirectory() as folder:
        names = Path(folder, "names.txt")
        people = ["孔明", "玄德", "云长", "曹操"]
        names.write_text("".join(f"{name} 1000000\n" for name in people), encoding="utf-8")
        words = tokenizer("zh", str(names))(mrlab.corpus("sanguo").read_text(encoding="utf-8"))
    stopwords = read_stopwords(mrlab.corpus("stopwords-zh"))
    counts = Counter(word for word in words if len(word) > 1 and word not in stopwords)
    top = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:50]
    survivor = {count: word for word, count in sorted(counts.items())}
    lost = [(word, count) for word, count in top if survivor[count] != word]
    return [str(top[:3]), str(top[-1]), str(lost), f"version 3 {{'Entries': {len(counts)}}}"]


def test_chinese_words_are_counted(student):
    for form in student.forms:
        student.tries(form, my_file="孔明看月亮，月亮很圆。\n孔明曰：月亮！\n")
        assert student.mine.pairs[:2] == [("月亮", 3), ("孔明", 2)]
