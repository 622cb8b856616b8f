"""The exercises of lab 07."""

from typing import Any

from mrlab.exercises import Call, Case, Exercise


def index_of(*titles: str) -> dict[str, list[Any]]:
    """The index of songs s1, s2, ..., with the heaviest postings first."""
    index: dict[str, list[Any]] = {}
    for number, title in sorted(enumerate(titles, 1), key=lambda song: len(song[1].split())):
        for token in title.split():
            weight = round(6 / len(title.split()), 1)
            index.setdefault(token, []).append([f"s{number}", title, weight])
    return index


# A shuffle that sorts by the second field, so the lines of a token are not consecutive.
BY_ID = {
    "stream.num.map.output.key.fields": 2,
    "mapreduce.job.output.key.comparator.class": (
        "org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator"
    ),
    "mapreduce.partition.keycomparator.options": "-k2,2",
}

EXERCISES = [
    Exercise(
        "07-tidy-index",
        hints=[
            "One bug is in the mapper, and two are in the reducer.",
            "A set drops repeats, but has no order. sorted() turns it into a list.",
        ],
        cases=[
            Case(
                "the example",
                "s2\tRain rain\ns1\tBlue Rain",
                expect={"rain": ["s1", "s2"], "blue": ["s1"]},
                tip="Are the words in lower case, and the ids sorted, with no repeats?",
            ),
            Case(
                "ids with capital letters",
                {"one.txt": "B7\tNew Moon\nC1\tMOON", "two.txt": "A9\tMoon on moon"},
                tip="Do you lower-case only the title, and not the id?",
            ),
            Case(
                "a long title, with two spaces in a row",
                "s1\tOver the  hills and far away",
                tip="Do you yield every word, and use split() with no argument?",
            ),
        ],
        hidden=[Case("more titles", "Z\tGo go GO\nM\tgo West\nA\tWest End west")],
        points=1,
    ),
    Exercise(
        "07-streaming-reducer",
        hints=[
            "When the token changes, yield the group that has just ended, and start a new count.",
            "No change of token follows the last group. Yield it after the loop, if there is one.",
        ],
        cases=[
            Call(
                "the example",
                [["moon\ts1", "moon\ts2", "sea\ts1"]],
                expect=["moon\t2", "sea\t1"],
                forbids=["groupby"],
                tip="Do you yield strings? Does each token start a new count, "
                "and do you yield the last group too?",
            ),
            Call("no lines", [[]], tip="Do you yield a last group when there was none?"),
            Call(
                "tokens with the same start",
                [["sea\ts1", "sea bird\ts2", "season\ts2", "season\ts3"]],
                tip="Do you compare the whole text before the tab?",
            ),
            Call(
                "lines that are not sorted",
                [["moon\ts1", "moon\ts2", "sea\ts1", "moon\ts3"]],
                tip="A reducer that keeps only the current token counts each run separately. "
                "Do you keep all the tokens, in a dict or a Counter, or sort the lines again?",
            ),
        ],
        hidden=[
            Call("one line", [["a\t1"]]),
            Call("four groups", [["a\t1", "b\t1", "b\t2", "b\t3", "c d\t2", "c e\t2"]]),
        ],
    ),
    Exercise(
        "07-boolean",
        hints=[
            "Write a helper that gives the set of ids that have any of a list of tokens.",
            "OR is the union of sets, AND their intersection (&), and NOT their difference (-).",
        ],
        cases=[
            Call(
                "the example",
                [
                    index_of("blue moon", "blue star", "sad blue moon", "moon"),
                    [["moon", "star"], ["blue"]],
                    ["sad"],
                ],
                expect=["s1", "s2"],
                tip="Is it OR inside a clause, AND between clauses, and NOT at the end?",
            ),
            Call(
                "two tokens to leave out",
                [index_of("a b", "a c", "a d", "a"), [["a"]], ["b", "c"]],
                tip="Does any one token of `without` exclude a document? Are the ids sorted?",
            ),
            Call("an unknown token", [index_of("a", "b"), [["z", "a"]], ["y"]]),
            Call(
                "a clause that no document matches",
                [index_of("a", "b"), [["z"], ["a"]], []],
                tip="If one clause finds nothing, can the whole query find anything?",
            ),
            Call(
                "three clauses",
                [index_of("a b", "a b c", "b c", "a c"), [["a"], ["b"], ["c"]], []],
                tip="Do you use every clause, however many there are?",
            ),
            Call(
                "many hits",  # so many that a set is not in order by luck
                [index_of(*["a b", "a"] * 4, "b"), [["b", "a"]], []],
                tip="Are the ids sorted, and each given once? A set has no order.",
            ),
        ],
        hidden=[
            Call(
                "a longer query",
                [index_of("a b c d", "a c", "b c d", "a d"), [["a", "b"], ["c"], ["d", "q"]], []],
            )
        ],
    ),
    Exercise(
        "07-character-pairs",
        hints=[
            "title[i : i + 2] is the pair that starts at i. Pairs overlap.",
            "Make all the characters and pairs first. Then keep those for which isalnum() is true.",
        ],
        cases=[
            Case(
                "the example",
                "s1\t看月亮\ns2\t月",
                expect={"月": ["s1", "s2"]} | {t: ["s1"] for t in ("看", "亮", "看月", "月亮")},
                tip="Do you yield every character, and a pair at every position?",
            ),
            Case(
                "punctuation",
                "s1\t风，雨 天",
                tip="Does a pair hold punctuation, or join the characters on both sides of it?",
            ),
            Case(
                "repeated characters",
                "s3\t星星点点\ns1\t星星\ns2\t一点星",
                tip="Are the ids sorted, and each listed once?",
            ),
            Case(
                "a digit, and a title that is only punctuation",
                "s1\t第3天\ns2\t？",
                tip="A digit may be in a token too. Do you test with isalnum()?",
            ),
        ],
        hidden=[Case("two files", {"a.txt": "b\t天天向上！上天", "b.txt": "a\t7天\nc\t……"})],
        points=3,
    ),
    Exercise(
        "07-best-song",
        hints=[
            "groupby gives each token with its lines, as in lab07_postings.py.",
            "A weight is text until you call float(). min() of (-weight, id) breaks a tie too.",
        ],
        cases=[
            Case(
                "the example",
                "moon\ts1\t3.8\nsea\ts3\t4.1\nmoon\ts2\t7.6",
                expect={"moon": "s2", "sea": "s3"},
                tip="Do you print a tab between the token and the id, and the last token too?",
            ),
            Case("no lines", "", tip="Do you print a last token when there was none?"),
            Case(
                "weights of 10 and more",
                "月亮\ts1\t9.5\n月亮\ts2\t11.2\n月亮\ts3\t11.7\n月亮\ts4\t2.0",
                tip='Do you compare the weights as floats? As text, "9.5" comes after "11.7".',
            ),
            Case(
                "a tie, and a token with a space",
                "sea\ts2\t5.0\nsea\ts1\t5.0\nsea\ts3\t5.0\nsea bird\ts4\t1.5",
                tip="Does the smallest id win a tie? Do you split only at tabs?",
                audit=True,
            ),
            Case(
                "lines that are sorted by id",
                "moon\ts1\t2.0\nsea\ts2\t3.0\nmoon\ts3\t4.0",
                jobconf=BY_ID,
                tip="A reducer that keeps only the current token prints a line for each run. "
                "Do you keep all the tokens in a dict, or sort the lines again?",
            ),
        ],
        hidden=[
            Case(
                "two files",
                {"a.txt": "a\tx\t10.0\nb c\ty\t0.5\nd\tw\t1.0", "b.txt": "a\tz\t9.0\nd\tv\t1.0"},
            )
        ],
    ),
]
