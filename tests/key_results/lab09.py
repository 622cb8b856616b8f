"""Lab 09's headline numbers, worked out without its jobs."""

import math
from collections import Counter

import mrlab
from mrlab.text import tokenizer


def key_results():
    words = tokenizer("en")
    files = mrlab.corpus("shakespeare").glob("*.txt")
    plays = {file.stem: Counter(words(file.read_text("utf-8"))) for file in files}
    frequency = Counter(word for counts in plays.values() for word in counts)

    def keywords(play):
        weights = {w: n * math.log(len(plays) / frequency[w]) for w, n in plays[play].items()}
        return " ".join([f"{play}:", *sorted(weights, key=lambda w: (-weights[w], w))[:5]])

    return [
        f"'part-00002': {len(frequency)}",
        f"{frequency.total():,} of {frequency.total():,} weights are the same",
        keywords("macbeth"),
        keywords("the-tempest"),
    ]
