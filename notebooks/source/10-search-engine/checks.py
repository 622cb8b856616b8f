"""The tests of lab 10: its answers, its key results without MapReduce, and untidy files."""

import math
from collections import Counter

import mrlab
from mrlab.text import tokenizer

IN_INDEX_ORDER = {
    "return sorted(": "found = (",
    "(*starts)})": "(*starts)})\n    return [i for i, _ in index.get(phrase[0], []) if i in found]",
}

WRONG = {
    "10-bm25": [
        ({"length / average": "average / length"}, "a longer document score less"),
        ({"(count + k * stretch)": "count + k * stretch"}, "denominator in brackets"),
        ({"1 - b + b *": "0.25 + 0.75 *"}, "Do you use k and b"),
    ],
    "10-reciprocal-rank": [
        ({"len(results)": "len(earned)"}, "still count in the mean"),
        ({"(hits.index(right) + 1)": "hits.index(right)"}, "ZeroDivisionError"),
        ({" if right in hits": ""}, "ValueError"),
    ],
    "10-positions": [
        ({"append(position)": "append(words.index(word))"}, "every position of the word"),
        ({"sorted(postings)": "list(postings)"}, "sort the postings"),
        ({"text.lower()": "text"}, "lower-case only the text"),
    ],
    "10-phrase": [
        ({"p - offset": "0"}, "only at which documents"),
        ({"for p in places": "for p in places[:1]"}, "every position of a word"),
        ({"p - offset": "p - phrase.index(word)"}, "even if a word repeats"),
        ({"index.get(word, [])": "index[word]"}, "KeyError"),
        ({"index.get(word, [])": "index.get(word, []) if offset else index[word]"}, "KeyError"),
        (IN_INDEX_ORDER, "Do you sort the ids?"),
    ],
}

WITH_A_LOOP = """
def mean_reciprocal_rank(results):
    total = 0
    for right, hits in results:
        total += next((1 / rank for rank, hit in enumerate(hits, 1) if hit == right), 0)
    return total / len(results)
"""
IN_THE_REDUCER = """%%job
from mrjob.job import MRJob
class PositionalIndex(MRJob):
    def mapper(self, _, line):
        doc_id, _, text = line.partition("\\t")
        for position, word in enumerate(text.lower().split()):
            yield word, (doc_id, position)
    def reducer(self, word, places):
        postings = {}
        for doc_id, position in sorted(places):
            postings.setdefault(doc_id, []).append(position)
        yield word, list(postings.items())
"""
FROM_THE_FIRST_WORD = """
def phrase_search(index, phrase):
    if any(word not in index for word in phrase):
        return []
    places = [dict(index[word]) for word in phrase]
    return sorted(
        doc_id
        for doc_id, starts in places[0].items()
        if any(all(p + n in at.get(doc_id, []) for n, at in enumerate(places)) for p in starts)
    )
"""

RIGHT = {
    "10-bm25": [{"count * (k + 1) / (count + k * stretch)": "(k + 1) / (1 + k * stretch / count)"}],
    "10-reciprocal-rank": [WITH_A_LOOP],
    "10-positions": [IN_THE_REDUCER],
    "10-phrase": [FROM_THE_FIRST_WORD],
}
EQUIVALENT = {}


def key_results():
    words = tokenizer("zh")
    titles, counts = {}, {}
    for line in mrlab.corpus("sanguo-chapters").read_text("utf-8").splitlines():
        heading, title, text = line.split(" ", 2)
        titles[heading[:3]], counts[heading[:3]] = title, Counter(words(text))
    frequency = Counter(word for chapter in counts.values() for word in chapter)
    lengths = {name: chapter.total() for name, chapter in counts.items()}

    def winner(query, tf):
        idf = {w: math.log(len(counts) / frequency[w]) for w in words(query) if w in frequency}
        score = {n: sum(tf(c[w], lengths[n]) * idf[w] for w in idf) for n, c in counts.items()}
        name = max(score, key=score.get)
        return name, score[name]

    def firsts(tf):
        return f"{sum(winner(titles[n], tf)[0] == n for n in titles)} of {len(titles)} first"

    def saturating(count, _):
        return count / (count + 1)

    def first_hit(query):
        name, score = winner(query, saturating)
        return f"{name} {score:.3f} {titles[name]}"

    return [
        f"{len(frequency):,} words, {frequency.total():,} postings",
        *map(first_hit, ["关公刮骨", "草 船 箭", "茅庐 卧龙", "焚香 操琴 城门"]),
        f"tf_idf: {firsts(lambda count, length: count / length)}",
        f"saturating: {firsts(saturating)}",
    ]


def test_each_line_is_a_document(student):
    for form in student.forms:
        student.tries(form, my_file="将军\t看月亮\n大海\n天下的将军\n")
        found = student.run("[my_texts[n] for n, _ in best(my_scores, 5)]")
        assert found == ["天下的将军", "将军\t看月亮"]


def test_gbk_that_is_not_named_is_refused(student):
    with student.gets(UnicodeDecodeError, "utf-8"):
        student.tries(suffix=".csv", my_file="课程,成绩\n数学,90\n".encode("gbk"))
