"""The exercises of lab 14."""

import json
from collections.abc import Callable
from typing import Any

from mrlab.exercises import Case, Complaint, Exercise, Result


def records(**nodes: Any) -> str:
    return "\n".join(f"{json.dumps(name)}\t{json.dumps(node)}" for name, node in nodes.items())


def labelled(label: str, links: str) -> dict[str, Any]:
    return {"label": label, "links": list(links)}


def ranked(rank: float, **links: float) -> dict[str, Any]:
    return {"rank": rank, "links": links}


def changes(wanted: int) -> Callable[[Result], str | None]:
    def rule(result: Result) -> str | None:
        found = result.counters.get("groups", {}).get("changed", 0)
        if found != wanted:
            return Complaint(
                'But the counter ("groups", "changed") is {found}. It should be {wanted}.',
                found=found,
                wanted=wanted,
            )
        return None

    return rule


EXERCISES = [
    Exercise(
        "14-incoming",
        hints=[
            "For each link, yield the target as the key and this page as the value.",
            "The reducer is called only for keys that some mapper yields. Yield the page's own "
            "name too, with a value that the reducer can ignore.",
        ],
        cases=[
            Case(
                "the example",
                records(A=["B", "C"], B=["C"]),
                expect={"A": [], "B": ["A"], "C": ["A", "B"]},
                tip="Is each list sorted? Does a page that nobody links to get an empty list?",
            ),
            Case(
                "a repeated link, and a link from a page to itself",
                records(Z=["B", "B", "A"], M=["Z", "A", "B"], B=["B"], E=[]),
                tip="Is each list sorted, with no repeats? A page may link to itself.",
            ),
        ],
        hidden=[Case("other pages", records(q=["p", "r", "p"], s=["s", "r"], p=["r"], t=[]))],
        points=1,
    ),
    Exercise(
        "14-groups",
        hints=[
            "Start from the job Search. The message is now the node's label.",
            "A node with no links gets no message. A node keeps its label if that is the smallest.",
        ],
        cases=[
            Case(
                "the example",
                records(A=labelled("A", "B"), B=labelled("B", "AC"), C=labelled("C", "B")),
                expect={"A": labelled("A", "B"), "B": labelled("A", "AC"), "C": labelled("B", "B")},
                tip="Does a node keep its own label when that is the smallest?",
                rule=changes(2),
            ),
            Case(
                "a later round, and a node with no links",
                records(
                    A=labelled("A", "D"),
                    B=labelled("B", "D"),
                    C=labelled("C", "D"),
                    D=labelled("A", "ABC"),
                    E=labelled("E", ""),
                ),
                tip="Do you send the node's label, and not its name, along every link?",
                rule=changes(2),
            ),
            Case(
                "a node with two smaller neighbours",
                records(A=labelled("A", "C"), B=labelled("B", "C"), C=labelled("C", "BA")),
                tip="Does a node take the smallest label, and keep its links in their order?",
                rule=changes(1),
            ),
        ],
        hidden=[
            Case(
                "two groups",
                records(
                    P=labelled("P", "S"),
                    S=labelled("P", "TP"),
                    T=labelled("S", "S"),
                    X=labelled("X", "Y"),
                    Y=labelled("X", "X"),
                    Z=labelled("Z", ""),
                ),
                rule=changes(1),
            )
        ],
    ),
    Exercise(
        "14-weighted-rank",
        hints=[
            "A link's share of the rank is its weight divided by the sum of the node's weights.",
            "A node that nobody links to needs a call of the reducer too. Send it a 0.",
        ],
        cases=[
            Case(
                "the example",
                records(A=ranked(0.5, A=1, B=3), B=ranked(0.5)),
                args=["--nodes", 2, "--dangling", 0.5],
                expect={"A": 0.39375, "B": 0.60625},
                tip="Do you yield only the rank, as a number? Do you divide by the sum of the "
                "weights, and add the dangling rank?",
            ),
            Case(
                "a node that nobody links to",
                records(
                    A=ranked(0.4, B=2, C=1, D=5),
                    B=ranked(0.3, C=4),
                    C=ranked(0.2, B=1, D=1),
                    D=ranked(0.1),
                ),
                args=["--nodes", 4, "--dangling", 0.1],
                tip="Does every node get a new rank, also one that receives nothing?",
            ),
        ],
        hidden=[
            Case(
                "no dangling node",
                records(X=ranked(0.6, Y=7, Z=3), Y=ranked(0.1, Z=2), Z=ranked(0.3, Y=0.5, Z=1)),
                args=["--nodes", 3],
            ),
            Case(
                "two dangling nodes",
                records(X=ranked(0.2, Y=1, Z=4), Y=ranked(0.5), Z=ranked(0.3)),
                args=["--nodes", 3, "--dangling", 0.8],
            ),
        ],
        points=3,
    ),
]
