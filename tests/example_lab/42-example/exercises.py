"""The exercises of lab 42."""

from typing import Any

from mrlab.exercises import Call, Case, Exercise


def combines(result: Any) -> str | None:
    if not result.counters["Map-Reduce Framework"].get("Combine input records"):
        return "But no combiner ran, so every word crossed the network."
    return None


EXERCISES = [
    Exercise(
        "42-mean-length",
        hints=["What must a reducer know to finish a mean?", "Send (sum, count) pairs."],
        cases=[
            Case("the example", "an ant bit", expect={"a": 2.5, "b": 3}, rule=combines),
            Case("capital letters", "An ant", tip="Are A and a the same letter to your mapper?"),
            Case(
                "two files",
                {"one.txt": "a a a\nbe", "two.txt": "apple\n\nbee bit"},
                tip="Does your reducer take a mean of means?",
            ),
        ],
        hidden=[Case("a longer text", "The thin cat\nsat there\nCats sit still")],
    ),
    Exercise(
        "42-ties",
        hints=["A sort key can be a tuple."],
        cases=[
            Call("the example", [{"to": 2, "be": 2, "or": 1}, 2], expect=["be", "to"]),
            Call("fewer words than n", [{"a": 1, "b": 5}, 3]),
        ],
        hidden=[Call("a tie at the cut", [{"z": 3, "y": 1, "x": 1}, 2])],
        points=1,
    ),
]
