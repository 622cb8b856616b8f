"""The exercises of lab 03."""

from typing import Any

from mrlab.exercises import Case, Complaint, Exercise, Result


def with_table(about: str, text: str, table: str, **more: Any) -> Case:
    return Case(about, text, files={"table.txt": table}, args=["--table", "table.txt"], **more)


def one_reducer_wrote_it(result: Result) -> str | None:
    """The simulator's default is one reducer too, so the case that uses this asks for three."""
    if sum(map(bool, result.parts.values())) > 1:
        return Complaint("But only by chance: each of several reducers sorted its own part.")
    return None


def has_two_steps(result: Result) -> str | None:
    if len(result.steps) != 2:
        return Complaint("But the task asks for two steps: count the words, then count the counts.")
    return None


ONE_REDUCER = "Does the jobconf of the step that sorts set mapreduce.job.reduces to 1?"
NO_SET = "Do you loop over a set? A set has no order."
THREE_REDUCERS = {"mapreduce.job.reduces": 3}

EXERCISES = [
    Exercise(
        "03-modern-spelling",
        hints=[
            "In mapper_init, build a dict from old words to new ones, and keep it in self.",
            "Loop over text.lower().splitlines(), skip empty rows, and split each row.",
            "A dict's get(word, word) gives the word itself when it is not in the dict.",
        ],
        cases=[
            with_table(
                "the example",
                "Thou and you",
                "thou you\n",
                expect={"and": 1, "you": 2},
                tip="Is an old word replaced, and is a word that is not in the table kept?",
            ),
            with_table(
                "a table with capital letters",
                "he hath what thou hast",
                "Thou You\nHATH has\n",
                tip="The tokenizer gives lower case. Did you lower-case the table too?",
            ),
            with_table(
                "a table with a tab and an empty line",
                "thou art the start\nof a thousand parts",
                "thou\tyou\n\nart  are\n",
                tip="Do you replace whole words only, and split each row at any white space?",
            ),
            with_table(
                "three old words with one modern form",
                "ye and thee\n\nand thou",
                "\nye you\nthee you\nthou you",
                tip="Is the old word the key of your dict? Do you read the table's last line?",
            ),
        ],
        hidden=[
            with_table(
                "a longer text",
                "Thou lovest thy art,\n\nand I thee; you know it",
                "\nTHOU you\nthee\tYou\nthy your",
            )
        ],
    ),
    Exercise(
        "03-longest-words",
        hints=[
            "The shuffle sorts by key. Yield len(word), word: the length is the key and the word "
            "is the value, with no tuple.",
            "You need two key fields, a numeric and reversed first field, and one reducer.",
            "The words of one length reach the reducer sorted, so repeats are neighbours. "
            "A set would lose that order.",
        ],
        ordered=True,
        cases=[
            Case(
                "the example",
                "To be, or not to be",
                expect=[("not", 3), ("be", 2), ("or", 2), ("to", 2)],
                tip="Is each word written once, longest first? Is the word part of the sort key? "
                + NO_SET,
            ),
            Case(
                "many words of one length",
                "the old man and his dog\nsaw the sun set far out\n\nand the red sky",
                tip="Is the word part of the sort key? " + NO_SET,
            ),
            Case(
                "words of ten letters or more",
                "a gentlewoman of Verona\nwith remembrance and friendship",
                tip="Are the lengths sorted as text? The option n compares numbers.",
            ),
            Case(
                "a cluster that uses three reducers unless the step says otherwise",
                {"one.txt": "the rose by any name\nis sweet", "two.txt": "a rose is a flower"},
                jobconf=THREE_REDUCERS,
                tip=ONE_REDUCER,
                rule=one_reducer_wrote_it,
            ),
        ],
        hidden=[
            Case(
                "a longer text",
                "Tomorrow, and tomorrow,\n\nand honorificabilitudinitatibus\nall our yesterdays",
                jobconf=THREE_REDUCERS,
            )
        ],
    ),
    Exercise(
        "03-count-of-counts",
        hints=[
            "Step 1 is a word count. Step 2's mapper gets a word and its count.",
            "Step 2 is a word count too, in which the count takes the place of the word.",
            "Give step 2 a jobconf with the comparator, the option -k1,1n and one reducer.",
        ],
        ordered=True,
        cases=[
            Case(
                "the example",
                "To be, or not to be, I say",
                expect=[(1, 4), (2, 2)],
                tip="Does step 2 count each different word once, and put the lowest count first?",
                rule=has_two_steps,
            ),
            Case(
                "a count of ten or more",
                "no no no no no no\nno no no no no no\n\nyes yes maybe",
                tip="Are the counts sorted as text? Step 2 needs the comparator and the option n.",
            ),
            Case(
                "a cluster that uses three reducers unless the step says otherwise",
                {"one.txt": "a a a b b\nc d d", "two.txt": "a b c\ne f f f f f"},
                jobconf=THREE_REDUCERS,
                tip=ONE_REDUCER,
                rule=one_reducer_wrote_it,
            ),
        ],
        hidden=[
            Case(
                "a longer text",
                "Never, " * 10 + "\n\nHowl, howl, howl!\nO, you are men; o, you stones",
                jobconf=THREE_REDUCERS,
            )
        ],
    ),
]
