"""The exercises of lab 06."""

from itertools import permutations

from mrlab.exercises import Case, Complaint, Exercise, Result, loaded_job

FRAMEWORK = "Map-Reduce Framework"
FOUR = "a\t5\nb\t9\nc\t2\nd\t7"
TWELVE = list(zip("abcdefghijkl", [7, 30, 4, 12, 100, 9, 2, 51, 8, 23, 6, 15], strict=True))
TWO_MAPS = {"mapreduce.job.maps": 2}


def prunes(result: Result) -> str | None:
    """For a Top-2 with TWO_MAPS. That cuts one file in two, and each further file adds a task."""
    files = len(result.steps[-2].parts) if len(result.steps) > 1 else 1
    sent = result.counters[FRAMEWORK].get("Reduce input records", 0)
    if sent > 2 * (files + 1):
        return Complaint(
            "But the map tasks sent {sent} records to the last reducer. Each may send only 2.",
            sent=sent,
        )
    return None


def has_two_steps(result: Result) -> str | None:
    if len(result.steps) < 2:
        return Complaint(
            "But the task asks for two steps: add up each word's rise, then choose the best."
        )
    return None


def entries_compare(result: Result) -> str | None:
    """A heap may keep the right words by luck, or the mapper may not use `<` at all."""
    with loaded_job(result) as (job, _):
        entries = [job.Entry(*entry) for entry in [("a", 10), ("z", 9), ("b", 9), ("y", 2)]]
        places = list(permutations(range(len(entries)), 2))
        said = [bool(entries[a] < entries[b]) for a, b in places]
    # A heap drops the least entry. A sorted list may instead drop the greatest.
    if said not in ([a < b for a, b in places], [a > b for a, b in places]):
        return Complaint(
            "But Entry.__lt__ does not say which of two entries to drop first: the higher count "
            "or, in a tie, the later word."
        )
    return None


EXERCISES = [
    Exercise(
        "06-either-place",
        hints=[
            "self.options.top is None when the option was not given.",
            "jobconf_from_env(name, default) gives text. Remember that `if 0:` is false.",
        ],
        ordered=True,
        cases=[
            Case(
                "the example",
                FOUR,
                jobconf={"topn.n": 2},
                expect=[("b", 9), ("d", 7)],
                tip="Do you read the setting topn.n, with exactly that spelling?",
            ),
            Case("neither an option nor a setting", FOUR, tip="Is N 3 when nothing is given?"),
            Case(
                "both an option and a setting",
                FOUR,
                args=["--top", 1],
                jobconf={"topn.n": 2},
                tip="When both are given, does the option win?",
            ),
            Case(
                "an N of zero",
                FOUR,
                args=["--top", 0],
                tip="Do you take 0 for 'not given'? Test with `is None`.",
            ),
            Case(
                "a setting of zero",
                FOUR,
                jobconf={"topn.n": 0},
                tip="Do you take a setting of 0 for 'not given'?",
            ),
        ],
        hidden=[
            Case("another setting", FOUR, jobconf={"topn.n": 1}),
            Case("an option alone", FOUR, args=["--top", 4]),
        ],
        points=1,
    ),
    Exercise(
        "06-rarest",
        hints=[
            "heappop drops the smallest entry, so the entry that you want least must be the "
            "'smallest': the higher count or, in a tie, the later word.",
            "The reducer gets [count, word] pairs in no fixed order. Try heapq.nsmallest.",
        ],
        ordered=True,
        cases=[
            Case(
                "the example",
                FOUR,
                args=["--top", 2],
                expect=[("c", 2), ("a", 5)],
                tip="Are the counts numbers? Does your heap drop its most frequent word? "
                "Does your reducer keep only --top finalists, and yield the word first?",
            ),
            Case(
                "twelve words",
                "\n".join(f"{word}\t{count}" for word, count in TWELVE),
                args=["--top", 2],
                jobconf=TWO_MAPS,
                tip="Do you compare the counts as numbers? As text, 100 comes before 2.",
                rule=prunes,
            ),
            Case(
                "ties",
                "m\t1\na\t1\nz\t1\nn\t1\nb\t1\ny\t1\nc\t1\nx\t1",
                args=["--top", 2],
                tip="In a tie, does your heap drop the later word?",
                rule=entries_compare,
            ),
            Case(
                "fewer words than N",
                "月亮\t5000000000\n公园\t30\n周末\t4\n我们\t0",
                args=["--top", 6],
                tip="Do you use --top in both the mapper and the reducer?",
            ),
        ],
        hidden=[
            Case("fewer words than N", "孔明\t3000000000\n曹操\t10\n玄德\t9", args=["--top", 5]),
            Case(
                "a tie for the last place", "d\t2\nc\t2\nb\t2\na\t3\ne\t1\nf\t2", args=["--top", 2]
            ),
        ],
    ),
    Exercise(
        "06-trending",
        hints=[
            "No mapper of step 1 knows a word's rise. Yield old counts as negative numbers, and "
            "let a reducer add them up.",
            "Step 2 gets (word, rise), once for each word. Keep a heap in each map task, and "
            "yield it under one key in mapper_final.",
        ],
        ordered=True,
        cases=[
            Case(
                "the example",
                "old\ttea\t9\nnew\ttea\t10\nnew\tmoon\t4\nold\train\t2",
                args=["--top", 2],
                expect=[("moon", 4), ("tea", 1)],
                tip="Do you subtract the old counts, and write the greatest rise first?",
                rule=has_two_steps,
            ),
            Case(
                "a rise that is spread over two files",
                {"one.txt": "new\tx\t3\nnew\ta\t4", "two.txt": "new\tx\t3\nnew\tb\t4"},
                args=["--top", 1],
                tip="Do you add up all of a word's lines before you drop any word?",
            ),
            Case(
                "ties, and words that fall",
                "old\tb\t2\nold\ta\t2\nold\tc\t2\nold\td\t5\nnew\te\t2\nold\te\t1\nold\te\t1",
                args=["--top", 3],
                tip="Do rises of zero or less count too, and are ties sorted by word?",
            ),
            Case(
                "twelve words",
                "\n".join(f"new\t{word}\t{count}" for word, count in TWELVE),
                args=["--top", 2],
                jobconf=TWO_MAPS,
                rule=prunes,
            ),
        ],
        hidden=[
            Case(
                "a file for each period",
                {
                    "old.txt": "old\t月亮\t50\nold\t公园\t1\nold\t月亮\t45",
                    "new.txt": "new\t月亮\t99\nnew\t公园\t11\nnew\t周末\t4",
                },
                args=["--top", 2],
            )
        ],
        points=3,
    ),
]
