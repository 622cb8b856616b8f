"""The tests of lab 09: its answers, its key results without MapReduce, and untidy files."""

import math
from collections import Counter

import mrlab
from mrlab.text import tokenizer

LOOP = """for count in counts:
            documents += 1
            occurrences += count"""

WRONG = {
    "09-two-frequencies": [
        ({LOOP: "documents, occurrences = len(list(counts)), sum(counts)"}, "values twice"),
        (
            {LOOP: "c = list(counts)\n        documents, occurrences = len(set(c)), sum(c)"},
            "the same count",
        ),
    ],
    "09-route": [
        ({'"-k1.2,1.2"': '"-k1.1,1.1"'}, "just the byte that holds your tag"),
        ({"[part, token]": "[str(part), token]"}, "but byte 3 of"),
        ({"yield key[1],": "yield key,"}, "drop the tag"),
        ({'reduces": 3': 'reduces": 1'}, "it is in 1 part file, and"),
    ],
    "09-cosine": [
        ({"*a.values()": "*(a[word] for word in a if word in b)"}, "all the words"),
        (
            {"a[word] * b[word] for word in a if word in b": "x * y for x, y in zip(*values)"}
            | {"    dot =": "    values = a.values(), b.values()\n    dot ="},
            "by their place",
        ),
        ({"if norms else": "if a and b else"}, "ZeroDivisionError"),
    ],
    "09-all-pairs": [
        ({", MRStep(reducer=self.add)": ""}, "products added up"),
        ({"sorted(documents)": "documents"}, "sort a word's documents"),
    ],
}

BY_SQUARES = """
def cosine(a, b):
    def dot(x, y):
        return sum(weight * y.get(word, 0) for word, weight in x.items())
    try:
        return dot(a, b) / (dot(a, a) * dot(b, b)) ** 0.5
    except ZeroDivisionError:
        return 0
"""

RIGHT = {
    "09-two-frequencies": [
        {
            "for count in counts:": "for documents, count in enumerate(counts, 1):",
            "documents += 1": "pass",
        },
    ],
    "09-route": [{"[part, token]": "[str(part), token]", "-k1.2,1.2": "-k1.3,1.3"}],
    "09-cosine": [BY_SQUARES],
    "09-all-pairs": [
        {"sorted(documents)": "list(documents)", "yield [a, b]": "yield sorted([a, b])"},
        {"math.fsum": "sum"},
    ],
}
EQUIVALENT = {
    "09-route": {
        "mapper: 0 → -1": "The byte of a minus sign goes to part 0 too.",
        "reducer: sum(counts) → len(list(counts))": "With no combiner, every value is 1.",
    },
    "09-all-pairs": {
        "by_word: line.split('\\t') → line.split()": "Neither ids nor words have spaces here.",
    },
}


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


def test_a_word_of_every_document_is_no_keyword(student):
    for form in student.forms:
        student.tries(form, my_file="a\t喜欢月亮\nb\t喜欢大海\n")
        assert list(student.my_keywords.query("weight > 0").word) == ["月亮", "大海"]
