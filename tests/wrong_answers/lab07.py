"""Plausible wrong answers: ({text of the solution: its replacement}, part of the message)."""

COUNTER = """
from collections import Counter
def count_postings(lines):
    for token, count in Counter(line.split("\\t")[0] for line in lines).items():
        yield f"{token}\\t{count}"
"""
LOOP = """%%reducer BestSong
import sys
current = None
for line in sys.stdin:
    token, doc_id, weight = line.split("\\t")
    if token != current:
        if current is not None:
            print(current + "\\t" + min(seen)[1])
        current, seen = token, []
    seen.append((-float(weight), doc_id))
"""
ALL_KEYS = """%%reducer BestSong
import sys
seen = {}
for line in sys.stdin:
    token, doc_id, weight = line.split("\\t")
    seen.setdefault(token, []).append((-float(weight), doc_id))
for token in seen:
    print(token + "\\t" + min(seen[token])[1])
"""

GROUPBY = """\
{}
def count_postings(lines):
    for token, group in {}(lines, lambda line: line.split("\\t")[0]):
        yield token + "\\t" + str(len(list(group)))
"""

WRONG = {
    "07-best-song": [
        (LOOP, "the last token too"),
        (LOOP + 'print(current + "\\t" + min(seen)[1])', "fails on no lines"),
        (ALL_KEYS, "all the tokens in a dict"),
        ({"min((-float(weight),": "max((weight,"}, "as floats"),
        ({"min((-float(weight),": "max((float(weight),"}, "smallest id win a tie"),
        ({', sep="\\t"': ""}, "a tab between"),
    ],
    "07-tidy-index": [
        ({"sorted(set(ids))": "sorted(ids)"}, "with no repeats"),
        ({"line.split(": "line.lower().split("}, "and not the id"),
    ],
    "07-streaming-reducer": [
        ({"if count:": "if False:"}, "the last group too"),
        ({"if count:": "if True:"}, "when there was none"),
        ({'line.split("\\t")': "line.split()"}, "the whole text before the tab"),
        (COUNTER, "in a dict or a Counter"),
        (GROUPBY.format("import itertools", "itertools.groupby"), "not to use groupby"),
        (GROUPBY.format("from itertools import groupby as runs", "runs"), "not to use groupby"),
    ],
    "07-boolean": [
        ({"set.intersection": "set.union"}, "AND between clauses"),
        ({"index.get(token, [])": "index[token]"}, "KeyError"),
        ({"in clauses]": "in clauses if ids(clause)]"}, "If one clause finds nothing"),
    ],
    "07-character-pairs": [
        ({"range(len(title) - 1)": "range(0, len(title) - 1, 2)"}, "at every position"),
        (
            {"pairs = [": 'title = "".join(filter(str.isalnum, title))\n        pairs = ['},
            "on both sides of it",
        ),
        ({"sorted(set(ids))": "sorted(ids)"}, "each listed once"),
    ],
}
