"""The exercises of lab 15."""

import json
from math import log
from typing import Any

from mrlab.exercises import Call, Case, Exercise

MESSAGES = {"spam": 1, "ok": 3}
COUNTS = {"spam": {"win": 3, "tea": 1, "now": 2}, "ok": {"tea": 2, "at": 4, "now": 1}}


def around(about: str, points: str | dict[str, str], at: dict[str, Any], **more: Any) -> Case:
    text = "".join(f"{json.dumps(name)}\t{json.dumps(place)}\n" for name, place in at.items())
    return Case(about, points, files={"centroids.txt": text}, **more)


EXERCISES = [
    Exercise(
        "15-squared-error",
        hints=[
            "dist(point, centroid) is the distance. Square it before you yield it.",
            "The smallest of the pairs (distance, name) follows the rule for ties.",
        ],
        cases=[
            around(
                "the example",
                "3 4\n1 0\n10 2",
                {"a": [0, 0], "b": [10, 0]},
                expect={"a": 26, "b": 4},
                tip="Do you square each distance, and then add the squares?",
            ),
            around(
                "three numbers in a point, and a centroid with no point",
                "0.5 1 -2\n4 4 4\n0 0 1",
                {"a": [0, 0, 0], "b": [4, 4, 4], "c": [90, 0, 0]},
                tip="Do you read every number of a point, as a float?",
            ),
            around("a tie", "5\n9", {"y": [10], "x": [0]}, tip="Does the smaller name win a tie?"),
        ],
        hidden=[
            around(
                "other centroids",
                "2 2\n-1.5 0\n4 5\n7 7\n0 1",
                {"q": [0, 0], "p": [4, 4], "r": [-50, 9]},
            )
        ],
    ),
    Exercise(
        "15-lost-centroid",
        hints=[
            "The reducer is called only for keys that some mapper yields. In mapper_final, yield "
            "every centroid's name, with a value that is not a point.",
            "A reducer has its own self, but it can call read_centroids() too.",
        ],
        cases=[
            around(
                "the example",
                "1\n3",
                {"a": 0, "b": 100},
                expect={"a": 2, "b": 100},
                tip="Does every centroid reach the reducer, without counting as a point?",
            ),
            around(
                "centroids with points in only one of two files",
                {"one.txt": "0\n0\n4", "two.txt": "21\n22"},
                {"a": -70, "b": 1, "c": 20, "d": 90.5},
                tip="Does a centroid stay only if no map task has a point for it? Is 0 a point?",
            ),
        ],
        hidden=[
            around(
                "other centroids",
                {"one.txt": "-8\n0\n-3", "two.txt": "50\n-6"},
                {"w": 400, "x": -7, "y": 45, "z": -1},
            )
        ],
    ),
    Exercise(
        "15-spam-scores",
        hints=[
            "First make the set of all words in counts. Its size is V.",
            "For each label, start with the log of its share of the messages. Then add a log for "
            "each word that is in the set.",
        ],
        cases=[
            Call(
                "the example",
                [["win"], MESSAGES, {"spam": {"win": 3}, "ok": {"tea": 2}}],
                expect={"spam": log(1 / 4) + log(4 / 5), "ok": log(3 / 4) + log(1 / 4)},
                tip="Do you use math.log, and add 1 to the count and V to the total?",
            ),
            Call(
                "words that both labels have",
                [["tea", "at", "now"], MESSAGES, COUNTS],
                tip="Does V count a word once, even if several labels have it?",
            ),
            Call(
                "a repeated word and a new word",
                [["win", "zebra", "win"], MESSAGES, COUNTS],
                tip="Does a repeated word count each time? Do you leave out a word of no label?",
            ),
            Call(
                "a long message and three labels",
                [["a"] * 900, {"x": 2, "y": 5, "z": 1}, {"x": {"a": 1}, "y": {"b": 9}, "z": {}}],
                tip="Do you add logarithms? A long product becomes 0.",
            ),
        ],
        hidden=[Call("other words", [["now", "new", "at", "at"], {"spam": 7, "ok": 2}, COUNTS])],
        points=3,
    ),
]
