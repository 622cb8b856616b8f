"""The exercises of lab 12."""

import json
import random
from collections.abc import Callable
from contextlib import suppress

from mrlab.exercises import Call, Case, Complaint, Exercise, Result, loaded_job

NINE = "a 7\nb 300\nc 41\nd 1000\ne 0\nf 95\ng 12\nh 8\ni 5000000000"
ONE_VISITOR = "\n".join(
    f"hal {second} /p{second}" for second in (9000, 70, 4000, 20000, 800, 9500, 5, 4100)
)


def shares_the_work(result: Result) -> str | None:
    filled = sum(bool(part) for part in result.parts.values())
    if (len(result.parts), filled) != (3, 3):
        return Complaint(
            "But the task asks for three reducers that share the work, and {filled} wrote rows.",
            filled=filled,
        )
    return None


def relies_on_the_shuffle(rows: str) -> Callable[[Result], str | None]:
    """A rule for the rows of one key: a reducer that is right in any order sorts them itself."""

    def rule(result: Result) -> str | None:
        lines, right = rows.splitlines(), sorted(map(json.dumps, result.pairs))
        orders = [random.Random(seed).sample(lines, len(lines)) for seed in range(5)]
        # An error, too, shows that the reducer needs its values in order.
        with suppress(Exception), loaded_job(result) as (_, job_class):
            if all(with_no_shuffle(job_class, order) == right for order in orders):
                return Complaint(
                    "But your reducer puts the values in order itself. Let the shuffle do that."
                )
        return None

    return rule


def with_no_shuffle(job_class: type, lines: list[str]) -> list[str]:
    """The job's records as JSON, if its reducer gets the values in the order of the lines."""
    job = job_class([]).sandbox()
    mapped = list(job.map_pairs((None, line) for line in lines))
    return sorted(map(json.dumps, list(job.reduce_pairs(mapped))))


EXERCISES = [
    Exercise(
        "12-split-points",
        hints=[
            "Sort the sample, and then loop over range(1, reducers).",
            "A set removes the repeated points, but it has no order.",
        ],
        cases=[
            Call(
                "the example",
                [[50, 10, 40, 20, 60, 30], 3],
                expect=[30, 50],
                tip="Do you sort the sample first, and give one point fewer than reducers?",
            ),
            Call(
                "a sample that does not divide evenly",
                [[7, -3, 100, 9, 25, 0, 64], 4],
                tip="Do you multiply before you divide? And is your list sorted?",
            ),
            Call(
                "a very common key",
                [[0, 0, 0, 5, 0, 0, 9, 0], 4],
                tip="Do you list a repeated point only once, but keep the sample's repeats?",
            ),
            Call("one reducer", [["b", "a"], 1], tip="One reducer needs no split point."),
        ],
        hidden=[
            Call("words", [["pear", "fig", "apple", "fig", "fig", "lime", "fig", "fig"], 5]),
            Call("more reducers than keys", [[16, 1], 5]),
        ],
        points=1,
    ),
    Exercise(
        "12-largest-first",
        hints=[
            "by_ranges(3) gives the settings. The largest size has the smallest value of -size.",
            "Names with the same size reach one call of the reducer, in no fixed order.",
        ],
        ordered=True,
        cases=[
            Case(
                "the example",
                "map 9\nbook 10\nlogo -\ncart 9",
                expect=[("book", 10), ("cart", 9), ("map", 9)],
                tip="Is the largest size first, and do equal sizes go by name? Did you change "
                "JOBCONF? With a hash, the part files are not in a total order.",
            ),
            Case(
                "sizes of many lengths",
                NINE,
                tip="Do you use ranges, and a key that sorts as the number does? Is 0 kept?",
                rule=shares_the_work,
            ),
            Case(
                "ties, and a line that occurs twice",
                "z 5\nab 5\nm 5\nab 5\na 5\nq 60",
                tip="Do you yield every line, and sort the names of one size?",
            ),
        ],
        hidden=[
            Case("other sizes", "k 20\nj 3\nn -\nb 20\nx 100\ny 0\nc 19", rule=shares_the_work)
        ],
    ),
    Exercise(
        "12-exit-pages",
        hints=[
            "Yield visitor → (sortable(second), page). The second must come first in the value.",
            "Remember the request before this one. After the loop, one session is still open.",
        ],
        cases=[
            Case(
                "the example",
                "ann 10 /cart\nann 9 /book\nann 5000 /help",
                expect=[(("ann", 10), "/cart"), (("ann", 5000), "/help")],
                tip="As text, 10 is before 9. And do you yield the last session too?",
            ),
            Case(
                "pauses of 1,800 and 1,801 seconds",
                "bo 0 /a\nbo 1801 /b\nbo 3601 /c\ncy 7000 /d",
                tip="Does only a pause of more than 1,800 seconds end a session, also at second 0?",
            ),
            Case(
                "a long session, in two files",
                {"one.log": "di 100 /z\ndi 2100 /x\ned 5 /a", "two.log": "di 1100 /y\ndi 3100 /w"},
                tip="Do you measure from the last request, and not from the session's first?",
            ),
            Case(
                "one visitor, with the lines in no order",
                ONE_VISITOR,
                rule=relies_on_the_shuffle(ONE_VISITOR),
            ),
        ],
        hidden=[
            Case(
                "two visitors",
                "fay 99 /a\ngus 2000 /b\nfay 100000 /c\nfay 1899 /d\ngus 0 /e\nfay 3000 /b",
            )
        ],
        points=3,
    ),
]
