"""The headline numbers of lab 03, worked out with no job."""

from collections import Counter

import mrlab
from mrlab.text import tokenizer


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
