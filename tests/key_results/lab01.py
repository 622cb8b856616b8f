"""The headline numbers of lab 01, worked out with no job."""

from collections import Counter
from itertools import accumulate

import mrlab
from mrlab.text import tokenizer


def key_results():
    words = tokenizer("en")
    plays = [words(play.read_text("utf-8")) for play in mrlab.corpus("shakespeare").glob("*.txt")]
    counts = sorted(Counter(word for play in plays for word in play).values(), reverse=True)
    total = sum(counts)
    half = next(n for n, covered in enumerate(accumulate(counts), 1) if 2 * covered >= total)
    return [
        f"'Map output records': {total}",
        f"'Reduce input records': {sum(len(set(play)) for play in plays)}",
        f"'Reduce output records': {len(counts)}",
        f"{half} words make up half of the text",
        f"{counts.count(1)} words occur only once",
    ]
