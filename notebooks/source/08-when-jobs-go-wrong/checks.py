"""The tests of lab 08: its answers, its key results without MapReduce, and untidy files."""

from collections import defaultdict
from itertools import pairwise
from statistics import mean

import pandas as pd

import mrlab

WRONG = {
    "08-range": [
        ({"(min(lows), max(highs))": "(max(highs) - min(lows),) * 2"}, "subtract only once"),
        ({"def combiner": "def combine"}, "no combiner ran"),
        (
            {
                "(int(words), int(words))": "(words, words)",
                "max(highs) - min(lows)": "int(max(highs)) - int(min(lows))",
            },
            "numbers or text",
        ),
        (
            {
                "(int(words), int(words))": "int(words)",
                "lows, highs = zip(*values)\n        yield play, (": (
                    "lows = highs = list(values)\n        yield play, ("
                ),
            },
            "fails the audit",
        ),
    ],
    "08-in-mapper-mean": [
        ({"(self.totals[speaker], count)": "(self.totals[speaker] / count, 1)"}, "mean of means"),
        ({"self.counts[speaker] += 1": "yield speaker, (int(words), 1)"}, "yielded 6 records"),
        ({"sum(totals) / sum(counts)": "sum(totals) // sum(counts)"}, "not //"),
    ],
    "08-quick-fire": [
        ({"position.zfill(6)": "int(position)"}, "pad the position"),
        ({"words <= 5": "words < 5"}, "Is 5 words short?"),
        ({"SORT_VALUES = True": ""}, "Is SORT_VALUES set"),
        ({"SORT_VALUES = True": "", "in values": "in sorted(values)"}, "did not sort the values"),
        ({"position.zfill(6)": "int(position)", "in values": "in sorted(values)"}, "order itself"),
        ({"in values": "in sorted(values)"}, "order itself"),
        ({"zfill(6)": "zfill(3)"}, "may have six digits"),
    ],
    "08-cast-size": [
        ({"sum(speaker.encode())": "int(position)"}, "counted twice"),
        ({"len(set(speakers))": "len(list(speakers))"}, "counted twice"),
        ({"sum(speaker.encode()) % 20": "0"}, "went to one reducer"),
        ({"sum(speaker.encode())": "hash(speaker)"}, "[hash]"),
    ],
}

BY_GAPS = """%%job
from mrjob.job import MRJob
class QuickFire(MRJob):
    SORT_VALUES = True
    def mapper(self, _, line):
        play, speaker, position, words = line.split("\\t")
        yield play, f"{int(position):06} {words}"
    def reducer(self, play, values):
        last_long = longest = 0
        for value in values:
            position, words = map(int, value.split())
            if words > 5:
                last_long = position
            longest = max(longest, position - last_long)
        yield play, longest
"""
FLOAT = "A length of 7.0 equals 7."
SALT = "Any salt that comes from the name alone, and differs between names, will do."

RIGHT = {
    "08-range": [
        {
            "(int(words), int(words))": "[int(words)]",
            "lows, highs = zip(*values)\n        yield play, (": (
                "lows = highs = sum(values, [])\n        yield play, ("
            ),
            "lows, highs = zip(*values)": "lows = highs = sum(values, [])",
        },
    ],
    "08-in-mapper-mean": [
        {
            "(self.totals[speaker], count)": "(self.totals[speaker] / count, count)",
            "sum(totals) /": "sum(mean * n for mean, n in zip(totals, counts)) /",
        },
    ],
    "08-quick-fire": [
        BY_GAPS,
        {"position.zfill(6)": "1_000_000 + int(position)"},
        {"position.zfill(6)": "9_999_999 - int(position)"},  # a run is as long backwards
    ],
    "08-cast-size": [
        {"sum(speaker.encode()) % 20": "speaker[0]"},
        {"sum(speaker.encode()) % 20": "len(speaker) % 2"},
        {"sum(speaker.encode()) % 20": "speaker"},
    ],
}
EQUIVALENT = {
    "08-range": {"mapper: int(words) → float(words)": FLOAT},
    "08-in-mapper-mean": {"mapper: int(words) → float(words)": FLOAT},
    "08-quick-fire": {
        "mapper: position.zfill(6) → position.zfill(7)": "Any width from 6 up will do.",
        "mapper: int(words) → float(words)": FLOAT,
    },
    "08-cast-size": {
        "add_salt: sum(speaker.encode()) % 20 → sum(speaker.encode()) // 20": SALT,
        "add_salt: sum(speaker.encode()) % 20 → sum(speaker.encode())": SALT,
        "add_salt: sum(speaker.encode()) % 20 → sum(speaker.encode()) % 21": SALT,
        "add_salt: sum(speaker.encode()) % 20 → sum(speaker.encode()) % 19": SALT,
        "add_salt: sum(speaker.encode()) → max(speaker.encode())": SALT,
        "add_salt: sum(speaker.encode()) → len(list(speaker.encode()))": SALT,
    },
}


def key_results():
    lengths, positions = defaultdict(list), defaultdict(list)
    for path in mrlab.corpus("shakespeare").glob("*.txt"):
        for paragraph in path.read_text(encoding="utf-8").split("\n\n"):
            speaker, *lines = paragraph.split("\n")
            if speaker.isupper() and any(lines):
                lengths[path.stem].append(sum(len(line.split()) for line in lines))
                if path.stem == "hamlet":
                    positions[speaker].append(len(lengths["hamlet"]))
    every = [words for play in lengths.values() for words in play]
    gap, speaker = max((b - a, s) for s, each in positions.items() for a, b in pairwise(each))
    longest, play = max((mean(each), play) for play, each in lengths.items())
    return [
        f"{len(every):,} lines",
        f"{play}: {longest:.1f} words",
        repr((speaker, gap)),
        str(sum(words < 50 for words in every)),
        f"Bands {len(every)}",
    ]


MARKS = 'No.,name,mark\n"art, 美术",a,90\n"art, 美术",b,\n"art, 美术",c,7.5\nNA,d,3\n007,e,NA\n'


def test_means_are_of_decimals_and_empty_cells_are_counted(student):
    for form in student.forms:
        student.tries(form, ".csv", my_file=MARKS)
        assert dict(student.mine.pairs) == {"art, 美术": 48.75, "NA": 3}
        assert student.mine.counters["rows"] == {"no number": 2}


def test_other_separators_and_empty_columns_are_read(student):
    separators = ["k;v\na;1\na;2\n", "k\tv\na\t1\na\t2\n"]
    for text in [*separators, "k,v\na,1,\na , 2,\n", ",k,v,\n,a,1,\n,a,2\n"]:
        student.tries(suffix=".csv", my_file=text)
        assert student.mine.pairs == [("a", 1.5)], text


def test_a_value_that_is_no_number_is_named(student):
    with student.gets(mrlab.MrlabError, "absent"):
        student.tries(suffix=".csv", my_file="k,v\na,1\na,absent\n")


def test_gbk_that_is_not_named_is_refused(student):
    with student.gets(UnicodeDecodeError, "utf-8"):
        student.tries(suffix=".csv", my_file="课程,成绩\n数学,90\n".encode("gbk"))


def test_a_first_row_with_too_many_cells_is_refused(student):
    with student.gets(pd.errors.ParserWarning, "does not match"):
        student.tries(suffix=".csv", my_file="source,target\nb,1,200\na,1\n")
