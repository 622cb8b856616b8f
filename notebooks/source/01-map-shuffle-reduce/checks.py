"""The tests of lab 01: its answers, its key results without MapReduce, and untidy files."""

from collections import Counter
from itertools import accumulate

import mrlab
from mrlab.text import tokenizer

WRONG = {
    "01-word-lengths": [
        ({"words(line)": "line.split()"}, "with words from words(line)"),
        ({"def combiner": "def combine"}, "no combiner ran"),
        ({"yield key, sum(counts)": "yield key, len(list(counts))"}, "Are the values summed"),
        ({"yield length, sum(counts)": "yield length, len(list(counts))"}, "fails the audit"),
        ({"words(line)": """words(line.replace("'", " "))"""}, "keeps queen's as one word"),
    ],
    "01-word-pairs": [
        ({"yield pair, total": "yield pair, sum(counts)"}, "a second sum(counts) gives 0"),
        ({"len(found) - 1)": "0, len(found) - 1, 2)"}, "every word but the last"),
        ({"len(found) - 1": "len(found)"}, "IndexError"),
        (
            {"yield pair, sum(counts)": "yield from self.reducer(pair, counts)"},
            "Does your combiner drop rare pairs",
        ),
    ],
    "01-anagrams": [
        ({"sorted(set(values))": "sorted(values)"}, "an anagram of itself"),
        ({"sorted(word)": "sorted(set(word))"}, "keep a doubled letter"),
        ({">= 2": ">= 1"}, "words that have no anagram"),
    ],
}

RIGHT = {
    "01-word-lengths": [
        {"for word in words(line):": "for length in map(len, words(line)):", "len(word)": "length"},
    ],
    "01-word-pairs": [
        {
            "for i in range(len(found) - 1):": "for pair in zip(found, found[1:]):",
            'found[i] + " " + found[i + 1]': '" ".join(pair)',
        },
        {
            'found[i] + " " + found[i + 1]': "found[i : i + 2]",
            "pair, total": '" ".join(pair), total',
        },
    ],
    "01-anagrams": [
        {"yield group[0], group[1:]": "yield group.pop(0), tuple(group)"},
        {"in words(line):": "in set(words(line)):"},
    ],
}
EQUIVALENT = {
    "01-anagrams": {
        "mapper: ''.join(sorted(word)) → sorted(word)": "Any form of the letters is a key.",
        "mapper: ''.join → ' '.join": "Any form of the letters is a key.",
    },
}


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


def test_words_are_counted(student):
    for form in student.forms:
        student.tries(form, my_file="The owl saw the moon.\nThe owl slept, 月亮\n" * 3)
        counts = dict(student.mine.pairs)
        assert (counts["the"], counts["月亮"]) == (9, 3)
