"""Lab 06's headline numbers, computed without its jobs."""

from collections import Counter

import mrlab
from mrlab.text import read_stopwords, tokenizer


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
