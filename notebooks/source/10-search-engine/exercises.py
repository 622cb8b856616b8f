"""The exercises of lab 10."""

from typing import Any

from mrlab.exercises import Call, Case, Exercise


def index_of(*texts: str) -> dict[str, list[Any]]:
    """The positional index of documents d1, d2, ..."""
    index: dict[str, list[Any]] = {}
    for number, words in enumerate(map(str.split, texts), 1):
        for word in dict.fromkeys(words):
            positions = [place for place, other in enumerate(words) if other == word]
            index.setdefault(word, []).append([f"d{number}", positions])
    return index


EXERCISES = [
    Exercise(
        "10-bm25",
        hints=[
            "First calculate the inner brackets. They give 1 for a document of average length.",
            "Put brackets around the whole of the denominator.",
        ],
        cases=[
            Call(
                "the example",
                [1, 100, 2.0, 100],
                expect=2.0,
                tip="Is k + 1 in the numerator, and the whole denominator in brackets?",
            ),
            Call(
                "a long document",
                [3, 400, 1.5, 100],
                tip="Does a longer document score less? The ratio is length / average.",
            ),
            Call("another k and b", [4, 50, 1.0, 100, 2.0, 0.5], tip="Do you use k and b?"),
            Call("a b of zero", [2, 300, 1.0, 100, 1.2, 0], tip="Then the length does not matter."),
        ],
        hidden=[Call("a short document", [7, 30, 0.4, 90]), Call("b = 0", [2, 9, 3.0, 5, 1.0, 0])],
        points=1,
    ),
    Exercise(
        "10-reciprocal-rank",
        hints=[
            "hits.index(right) counts from 0, and fails when the id is not there.",
            "A query that earns 0 still counts in the mean.",
        ],
        cases=[
            Call(
                "the example",
                [[("a", ["a", "b"]), ("b", ["c", "b"])]],
                expect=0.75,
                tip="Do you take the mean of 1 / rank, with ranks that start at 1?",
            ),
            Call(
                "a query that finds no right hit",
                [[("a", ["b", "c", "d", "a"]), ("b", ["c"])]],
                tip="Does a query with no right hit still count in the mean?",
            ),
            Call("a query with no hits", [[("a", [])]]),
        ],
        hidden=[Call("three queries", [[("x", ["y", "z", "x"]), ("y", ["y"]), ("z", ["x"])]])],
    ),
    Exercise(
        "10-positions",
        hints=[
            "The mapper sees a whole document, so it can collect all the positions of each word.",
            "Fill a dict {word: [position, ...]} with enumerate. Sort the postings in the reducer.",
        ],
        cases=[
            Case(
                "the example",
                "d1\tto be to\nd2\tbe",
                expect={"to": [["d1", [0, 2]]], "be": [["d1", [1]], ["d2", [0]]]},
                tip="Has each document one posting, with every position of the word, from 0?",
            ),
            Case("capital letters", "D1\tThe end of the", tip="Do you lower-case only the text?"),
            Case(
                "ids that arrive out of order",
                "d3\tgo on\nd1\ton we go\nd4\t\nd2\tgo go",
                tip="Does your reducer sort the postings?",
            ),
            Case(
                "positions of two digits",
                "d1\ta b c d e f g h i b b c",
                tip="Are the positions numbers, and sorted as numbers?",
            ),
        ],
        hidden=[Case("two files", {"a.txt": "z\tA b c d e f g h i j a b", "b.txt": "y\tb a B"})],
    ),
    Exercise(
        "10-phrase",
        hints=[
            "If the phrase starts at position p, its second word is at p + 1, its third at p + 2.",
            "For word number i, make the set of (id, position - i). What do all the sets share?",
        ],
        cases=[
            Call(
                "the example",
                [index_of("dog bites", "bites dog"), ["dog", "bites"]],
                expect=["d1"],
                tip="Do you look at the positions, or only at which documents have the words?",
            ),
            Call(
                "words with a gap between them",
                [index_of("a x b", "x a b"), ["a", "b"]],
                tip="Must each word come just after the one before?",
            ),
            Call(
                "a phrase that is late, or there twice",
                [index_of("a x a b", "a b a b"), ["a", "b"]],
                tip="Do you try every position of a word, and give each id once?",
            ),
            Call(
                "three words",
                [index_of("a b x b c", "a b c"), ["a", "b", "c"]],
                tip="Do all three words belong to one run, with the same start?",
            ),
            Call(
                "a repeated word",
                [index_of("no way", "no no"), ["no", "no"]],
                tip="Does each place in the phrase have its own offset, even if a word repeats?",
            ),
            Call(
                "an unknown word",
                [index_of("a b"), ["a", "z"]],
                tip="Can a document hold the phrase if it lacks one of the words?",
            ),
            Call("an unknown first word", [index_of("a b"), ["z", "b"]]),
            Call("one word", [index_of("a b", "c", "b"), ["b"]]),
            Call(
                "four words",
                [index_of("a b c a", "a b c b a"), ["a", "b", "c", "a"]],
                tip="Do you use every word of the phrase, however long it is?",
            ),
            Call(
                "many hits, which the index lists out of order",  # too many for a lucky set
                [{"a": [[f"d{number}", [0]] for number in (5, 2, 9, 1, 7, 3, 8, 6, 4)]}, ["a"]],
                tip="Do you sort the ids? A set has no order, and the index may have none.",
            ),
        ],
        hidden=[
            Call(
                "a longer phrase",
                [
                    index_of("to be or to be", "be or to be", "to to be or to"),
                    ["to", "be", "or", "to"],
                ],
            )
        ],
        points=3,
    ),
]
