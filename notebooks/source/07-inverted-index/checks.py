"""The tests of lab 07: its answers, its key results without MapReduce, and untidy files."""

from collections import Counter

import mrlab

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

LOOKING_AHEAD = """
def count_postings(lines):
    start = 0
    while start < len(lines):
        token, end = lines[start].partition("\\t")[0], start
        while end < len(lines) and lines[end].startswith(token + "\\t"):
            end += 1
        yield token + "\\t" + str(end - start)
        start = end
"""
BY_DOCUMENT = """
def boolean_search(index, clauses, without):
    tokens = {}
    for token, postings in index.items():
        for doc_id, _, _ in postings:
            tokens.setdefault(doc_id, set()).add(token)
    return [
        doc_id
        for doc_id, has in sorted(tokens.items())
        if all(has & set(clause) for clause in clauses) and has.isdisjoint(without)
    ]
"""
BY_HAND = """%%reducer BestSong
import sys

def main():
    best = None
    for line in sys.stdin:
        token, doc_id, weight = line.strip().split("\\t")
        if best and best[0] != token:
            sys.stdout.write(f"{best[0]}\\t{best[2]}\\n")
            best = None
        this = (token, -float(weight), doc_id)
        best = min(best or this, this)
    if best:
        sys.stdout.write(f"{best[0]}\\t{best[2]}")

if __name__ == "__main__":
    main()
"""
PAST_THE_END = "A slice past the end is the last character again, or empty."

RIGHT = {
    "07-tidy-index": [
        {"title.lower().split()": "set(map(str.lower, title.split()))", "set(ids)": "ids"},
    ],
    "07-streaming-reducer": [LOOKING_AHEAD],
    "07-best-song": [BY_HAND],
    "07-boolean": [BY_DOCUMENT],
    "07-character-pairs": [
        {
            "title[i : i + 2] for i in range(len(title) - 1)": (
                "a + b for a, b in zip(title, title[1:])"
            )
        },
    ],
}
EQUIVALENT = {
    "07-streaming-reducer": {
        "count_postings: if count: → if lines:": "There is a last group if there is any line.",
    },
    "07-character-pairs": {
        "mapper: len(title) - 1 → len(title) + 1": PAST_THE_END,
        "mapper: len(title) - 1 → len(title)": PAST_THE_END,
        "mapper: len(title) - 1 → len(title) - 0": PAST_THE_END,
        "mapper: len(title) → len(line)": PAST_THE_END,
    },
}


def key_results():
    from jieba.analyse import extract_tags  # slow to load

    chapters = mrlab.corpus("sanguo-chapters").read_text("utf-8").splitlines()
    tokens = {line[:3]: extract_tags(line.split(" ")[1]) for line in chapters}
    lengths = Counter(token for tags in tokens.values() for token in tags)

    def named(*names):
        found = [chapter for chapter, tags in tokens.items() if set(names) & set(tags)]
        return f"{names[0]}: {len(found)} titles, from {found[0]} to {found[-1]}"

    songs = [line.split("\t") for line in mrlab.corpus("songs").read_text("utf-8").splitlines()]
    return [
        str([(song, title) for song, title in songs if "hello" in title.lower()]),
        str(dict(sorted(lengths.items(), key=lambda item: (-item[1], item[0]))[:6])),
        named("曹操", "曹孟德", "曹阿瞒"),
        named("诸葛亮", "孔明", "武侯"),
        f"{lengths.total()} postings",
    ]


def test_a_title_is_found(student):
    for form in student.forms:
        student.tries(form, my_file="007\t月亮之上\n008\t大海\n")
        assert student.run("search(load(mine), '月亮')") == [("007", "月亮之上")]
