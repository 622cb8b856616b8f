"""What tests lab 00: wrong and right answers, and key results computed without MapReduce."""

from collections import Counter

import mrlab
import reference


def key_results():
    plays = mrlab.corpus("shakespeare")
    stopwords = set(mrlab.corpus("stopwords-en").read_text("utf-8").split())
    hamlet = reference.english((plays / "hamlet.txt").read_text("utf-8"))
    counts = Counter(word for word in hamlet if word not in stopwords)
    chinese = reference.chinese(mrlab.corpus("tiny-zh").read_text("utf-8"))
    posts = reference.tfidf(reference.read_documents(mrlab.corpus("posts")), reference.chinese)
    _, word, weight = next(row for row in posts if row[0] == "p06")
    return [
        *map(repr, reference.ranked(counts, 2)),
        f"{sum(len(play.read_bytes()) for play in plays.glob('*.txt')):,} bytes",
        repr(reference.ranked(chinese, 3)),
        f"{word}    {weight:.2f}",
    ]
