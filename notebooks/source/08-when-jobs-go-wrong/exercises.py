"""The exercises of lab 08."""

import json
import random
from collections.abc import Callable, Iterable
from contextlib import suppress

from mrlab.exercises import Case, Complaint, Exercise, Result, loaded_job

FRAMEWORK = "Map-Reduce Framework"
ONE_MAP = {"mapreduce.job.maps": 1}
CAST = "HAMLET, HORATIO, OSRIC, OPHELIA, LAERTES, KING CLAUDIUS, QUEEN GERTRUDE, GHOST"


def play(name: str, lengths: Iterable[int], speakers: str = "ROSS", start: int = 1) -> str:
    """The rows of a play, whose speakers take turns."""
    names = speakers.split(", ")
    return "".join(
        f"{name}\t{names[turn % len(names)]}\t{start + turn}\t{words}\n"
        for turn, words in enumerate(lengths)
    )


def backwards(rows: str) -> str:
    return "".join(reversed(rows.splitlines(keepends=True)))


def counter(result: Result, name: str) -> int:
    return result.steps[0].counters[FRAMEWORK].get(name, 0)


def combines_to_one(result: Result) -> str | None:
    if not counter(result, "Combine input records"):
        return Complaint("But no combiner ran. Keep one.")
    if counter(result, "Combine output records") > 1:
        return Complaint("But your combiner yields several records for one key. Yield only one.")
    return None


def yields_at_most(most: int) -> Callable[[Result], str | None]:
    def rule(result: Result) -> str | None:
        if (count := counter(result, "Map output records")) > most:
            return Complaint(
                "But one map task yielded {records} records for {speakers} speakers.",
                records=count,
                speakers=most,
            )
        return None

    return rule


def sorts_in_the_shuffle(result: Result) -> str | None:
    # In a secondary sort each record has a key of its own, and Hadoop counts those as groups.
    if counter(result, "Reduce input groups") <= len(result.pairs):
        return Complaint("But the shuffle did not sort the values. Set SORT_VALUES.")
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


def cuts_the_play(result: Result) -> str | None:
    if len(result.steps) < 2 or counter(result, "Reduce input groups") < 2:
        return Complaint(
            "But the whole play went to one reducer. Give it several keys in the first step."
        )
    return None


RUN_ACROSS_TEN = backwards(play("macbeth", [9, 9, 9, 9, 9, 9, 9, 1, 2, 3, 4, 9]))

EXERCISES = [
    Exercise(
        "08-range",
        hints=[
            "A range of ranges is not the range. Which two numbers does the reducer need?",
            "Minima and maxima can be regrouped. Send a pair, and subtract only in the reducer.",
            "The combiner may never run, so the mapper yields a pair too: (words, words). "
            "The values can be read only once: lows, highs = zip(*values).",
        ],
        cases=[
            Case(
                "the example",
                play("hamlet", [10, 25, 40], "HAMLET, HORATIO"),
                expect={"hamlet": 30},
                jobconf=ONE_MAP,
                rule=combines_to_one,
                tip="Do you subtract only once, in the reducer?",
            ),
            Case(
                "numbers of different widths",
                play("macbeth", [9, 100, 20]),
                tip='Do you compare numbers or text? As text, "9" is greater than "100".',
            ),
            Case(
                "a play in two files",
                {
                    "one.txt": play("macbeth", [3, 8, 5]) + play("hamlet", [7], "OSRIC"),
                    "two.txt": play("macbeth", [60, 50, 55], start=4),
                },
                tip="The longest and the shortest speech may be in different map tasks.",
            ),
        ],
        hidden=[
            Case("three plays", play("a", [5, 5]) + play("b", [300, 2, 41, 7]) + play("c", [1]))
        ],
    ),
    Exercise(
        "08-in-mapper-mean",
        hints=[
            "Keep two Counters: each speaker's words, and each speaker's speeches.",
            "mapper yields nothing. mapper_final yields speaker, (total, count).",
        ],
        cases=[
            Case("the example", play("macbeth", [4, 6, 11]), expect={"ROSS": 7.0}, jobconf=ONE_MAP),
            Case(
                "two speakers in one map task",
                play("macbeth", [4, 30, 5, 20, 8, 3], "ROSS, MACBETH"),
                jobconf=ONE_MAP,
                rule=yields_at_most(2),
                tip="Keep a total and a count for each. Divide with /, not //, and do not round.",
            ),
            Case(
                "a speaker in two files",
                {
                    "one.txt": play("hamlet", [10, 20, 30], "GHOST"),
                    "two.txt": play("macbeth", [100, 7], "GHOST, ROSS"),
                },
                tip="Is this a mean of means? A map task must pass on its count too.",
            ),
            Case(
                "three speakers in two plays, in one map task",
                play("one", [1, 2, 3], "ROSS, GHOST, ALL") + play("two", [9, 7], "GHOST, ALL"),
                jobconf=ONE_MAP,
                rule=yields_at_most(3),
                tip="Is the speaker alone the key, and does mapper_final yield every speaker?",
            ),
        ],
        hidden=[Case("three speakers", play("a", [1, 9, 4, 70, 2, 2, 15, 8], "X, Y, Z"))],
    ),
    Exercise(
        "08-quick-fire",
        hints=[
            "Set SORT_VALUES, and yield play, (position, words). What comes first sorts first.",
            "Values are sorted as text, so pad the position: position.zfill(6).",
            "Keep two numbers in the reducer: the current run, and the longest so far.",
        ],
        cases=[
            Case(
                "the example",
                play("hamlet", [2, 30, 4, 5, 1, 12], "HAMLET, HORATIO"),
                expect={"hamlet": 3},
                rule=sorts_in_the_shuffle,
                tip="Is SORT_VALUES set, and is the position first in the value? "
                "Is 5 words short? Does a long speech end the run?",
            ),
            Case(
                "a run at the end, and a play with none",
                play("macbeth", [1, 20, 3, 3]) + play("hamlet", [6, 40], "OSRIC"),
                tip="Do you count a run that no long speech ends? Does every play get a record?",
            ),
            Case(
                "twelve rows, backwards",
                RUN_ACROSS_TEN,
                tip="As text, 10 comes before 2. Did you pad the position with zeros?",
                rule=relies_on_the_shuffle(RUN_ACROSS_TEN),
                audit=True,
            ),
            Case(
                "a run at the start, and a name with a space",
                play("macbeth", [2, 2, 50, 1], "LADY MACBETH, ROSS") + play("lear", [5]),
                tip="Does the first speech of a play count too?",
            ),
            Case(
                "a very long play, backwards",
                backwards(play("a", [9] * 99_997 + [1, 2, 3, 4, 9], "X")),
                expect={"a": 4},
                tip="A position may have six digits. Do you pad it to that width?",
            ),
        ],
        hidden=[
            Case(
                "a run across position 100",
                backwards(play("a", [8] * 97 + [1] * 6 + [8, 2]) + play("b", [5])),
                rule=sorts_in_the_shuffle,
            )
        ],
    ),
    Exercise(
        "08-cast-size",
        hints=[
            "Counts of different speakers can be added only if no speaker is in two pieces.",
            "So make the salt from the speaker's name, as in sum(speaker.encode()) % 20. "
            "Python's hash() does not work: it differs from one task to the next.",
            "The first reducer yields play, len(set(speakers)). The second adds up.",
        ],
        cases=[
            Case(
                "the example",
                play("macbeth", [4, 8, 6], "MACBETH, ROSS"),
                expect={"macbeth": 2},
                tip="Is MACBETH counted twice? All his rows need one salt, and count as one.",
            ),
            Case(
                "a play with eight speakers",
                play("hamlet", range(1, 13), CAST),
                rule=cuts_the_play,
                tip="Can two rows of one speaker get different salts?",
            ),
            Case(
                "one name in two plays",
                {
                    "one.txt": play("hamlet", [3, 9, 4], "GHOST, HAMLET"),
                    "two.txt": play("macbeth", [7], "GHOST") + play("hamlet", [2], "GHOST", 4),
                },
                tip="GHOST counts once in each play, whichever file he is in.",
            ),
        ],
        # No rule here: whether a salt cuts a play depends on the names, and the lab has said so.
        hidden=[Case("many speakers", play("a", range(99), f"{CAST}, ROSS, LADY MACBETH, ALL"))],
    ),
]
