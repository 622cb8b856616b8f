"""The exercises of lab 13."""

from typing import Any

from mrlab.exercises import Case, Complaint, Exercise, Result

FRAMEWORK = "Map-Reduce Framework"


def has_a_key_for_each_pair(result: Result) -> str | None:
    if len(result.steps) > 1 or len(result.parts) != 3:
        return Complaint("But the task asks for one step with three reducers.")
    if result.counters[FRAMEWORK]["Reduce input groups"] < len(result.pairs):
        return Complaint(
            "But your key is the airport alone. In order inversion, each pair is a key."
        )
    if result.counters[FRAMEWORK]["Reduce input groups"] == len(result.pairs):
        return Complaint(
            "But no key holds an airport's total. In order inversion, that key comes first."
        )
    return None


def with_vector(about: str, matrix: str, vector: str, **more: Any) -> Case:
    return Case(about, matrix, files={"vector.txt": vector}, **more)


EXERCISES = [
    Exercise(
        "13-baskets",
        hints=[
            "Make a set of the basket's items. For each item, yield a dict of the others.",
            "Counter.update adds counts, but dict.update replaces them.",
        ],
        cases=[
            Case(
                "the example",
                "tea milk\ntea rice milk",
                expect={
                    "tea": {"milk": 2, "rice": 1},
                    "milk": {"tea": 2, "rice": 1},
                    "rice": {"tea": 1, "milk": 1},
                },
                tip="Do you add the stripes, and pair an item with those before it too?",
            ),
            Case(
                "an item that is twice in a basket",
                "egg egg tea\ntea  egg\nrice egg",
                tip="Does each basket count only once for a pair?",
            ),
            Case(
                "an item that is always alone", "salt\n\n茶 米", tip="Does it get an empty stripe?"
            ),
        ],
        hidden=[Case("more baskets", "a b c\nb b c\nd\nc a\nc b a e")],
    ),
    Exercise(
        "13-market-share",
        hints=[
            'Yield the seats twice: under (airport, "*") and under (airport, carrier).',
            "by_first_item(3) sends all keys of one airport to the same reducer.",
        ],
        cases=[
            Case(
                "the example",
                "JFK UA 100\nJFK 9E 250\nJFK UA 50",
                expect={("JFK", "9E"): 0.625, ("JFK", "UA"): 0.375},
                tip="Do all keys of one airport reach the same reducer, the total first? "
                "Do you add seats, not lines?",
            ),
            Case(
                "several airports",
                "LGA DL 30\nEWR UA 70\nJFK B6 5\nLGA AA 10\nEWR EV 20\nJFK DL 15\nLGA 9E 60\n"
                "EWR UA 11\nBOS B6 8",
                tip="Do all keys of one airport reach the same reducer? Do not round a share.",
                rule=has_a_key_for_each_pair,
            ),
        ],
        hidden=[
            Case(
                "other airports",
                "PEK CA 9\nSHA MU 4\nPEK 3U 1\nPEK MU 6\nSHA FM 3\nCAN CZ 2\nSHA MU 1\nPEK HU 4",
                rule=has_a_key_for_each_pair,
            )
        ],
        points=3,
    ),
    Exercise(
        "13-vector-matrix",
        hints=[
            "Look up the row in the vector, and yield the product under the column.",
            "Only the reducer knows whether a sum is 0.",
        ],
        cases=[
            with_vector(
                "the example",
                "a x 1\na y 2\nb y 3",
                "a 10\nb 100\n",
                expect={"x": 10, "y": 320},
                tip="Do you look up the row, and add up by column?",
            ),
            with_vector(
                "a row that is not in the vector",
                "a x 0.5\nc x 7\nc z 4",
                "a 3\nb 2\n",
                tip="Is a missing entry 0, and do you leave out a sum of 0?",
            ),
            with_vector(
                "negative values",
                "a x 2\nb x -1\na y -3\nb y 1\nb z 0.5",
                "a 1\nb 2\n",
                tip="Do you keep a negative sum, and leave out products that add up to 0?",
            ),
        ],
        hidden=[
            with_vector("other names", "p p 4\nq p 1\nr q 5\np s -1.5\nq s 2", "p 0.5\nq -2\nt 9\n")
        ],
    ),
]
