"""The exercises of lab 05."""

from collections.abc import Callable

from mrlab.exercises import Case, Complaint, Exercise, Result


def keeps_reducers(given: int) -> Callable[[Result], str | None]:
    def rule(result: Result) -> str | None:
        if len(result.parts) != given:
            return Complaint("But the job sets its own number of reducers. Remove that setting.")
        return None

    return rule


EXERCISES = [
    Exercise(
        "05-longest",
        hints=[
            "Only the reducer changes: the entry that it makes needs another score.",
            "The score is len(word), and not the count. The longest must sort first.",
        ],
        ordered=True,
        cases=[
            Case(
                "the example",
                "曹操 诸葛亮 曹操 曰",
                args=["--top", 2],
                expect=[("诸葛亮", 3), ("曹操", 2)],
                tip="Is the score the word's length, and is it negative in the entry?",
            ),
            Case(
                "words of equal length",
                "pear fig plum\nkiwi banana\nfig fig",
                args=["--top", 3],
                tip="Do words of equal length all keep a place, in string order?",
            ),
            Case("fewer words than N", "to be to", args=["--top", 5]),
        ],
        hidden=[
            Case("two files", {"a.txt": "xx yyy\nz", "b.txt": "yyy www vvvv"}, args=["--top", 2])
        ],
        points=1,
    ),
    Exercise(
        "05-with-ties",
        hints=[
            "Once the list has more than N entries, the count of entry number N is the cutoff.",
            "Entry number N is self.best[N - 1]. Keep all that are at least as good, and "
            "remember that the counts are negative.",
        ],
        ordered=True,
        cases=[
            Case(
                "the example",
                "a a a b b c c d",
                args=["--top", 2],
                expect=[("a", 3), ("b", 2), ("c", 2)],
                tip="Do you keep the words that tie with number N, and drop those below it?",
            ),
            Case(
                "no tie at the cutoff",
                "a a a b b c",
                args=["--top", 2],
                tip="Is your cutoff the count of word number N? Its index is N - 1.",
            ),
            Case(
                "a tie above the cutoff",
                "a a b b c",
                args=["--top", 2],
                tip="Do you keep N different counts, instead of N words and their ties?",
            ),
            Case(
                "a tie, and better words after it",
                "a b c d\ny y z\nz z",
                args=["--top", 2],
                tip="When better words arrive, do you drop all the words of the old tie?",
            ),
            Case("an N of one", "a a b b c", args=["--top", 1], tip="Do you use --top?"),
            Case("an N of three", "a a a b b c d", args=["--top", 3], tip="Do you use --top?"),
            Case("fewer words than N", "a b b", args=["--top", 5]),
        ],
        hidden=[
            Case(
                "a tie of four words",
                "孔明 曹操 玄德 云长\n云长 玄德 曹操 孔明 曰",
                args=["--top", 1],
            )
        ],
    ),
    Exercise(
        "05-each-chapter",
        hints=[
            "Which records must meet in one call of the reducer? Make that the key.",
            "Yield (chapter, word). The reducer counts its values and ranks them: it needs no "
            "hooks. Counter.most_common leaves ties in order of arrival, so sort them yourself.",
        ],
        cases=[
            Case(
                "the example",
                "001\tb a b c\n002\tc",
                args=["--top", 2],
                expect={"001": [("b", 2), ("a", 1)], "002": [("c", 1)]},
                rule=keeps_reducers(1),
                tip="Does each chapter get one list, by count descending, then by word?",
            ),
            Case(
                "ties",
                "001\tm z a\n002\ta z m\n003\tz a m",
                args=["--top", 2],
                tip="Do you break ties by word? Counter.most_common keeps the order of arrival.",
            ),
            Case(
                "a chapter in two files",
                {"one.txt": "001\ta a a x x\n002\tb", "two.txt": "001\tc c c x x\n003\td d e"},
                args=["--top", 1],
                jobconf={"mapreduce.job.reduces": 3},
                tip="Do you count all the lines of a chapter before you drop any word?",
                rule=keeps_reducers(3),
            ),
            Case(
                "a chapter with no words, and one with fewer than N",
                "1\t\n2\t月亮  公园 月亮\n3\ta b c d",
                args=["--top", 3],
                tip='Is the id text? A chapter with no words has no record, but "".split(" ") '
                "gives one empty word.",
            ),
        ],
        hidden=[
            Case("Chinese", "7\t孔明 曹操 孔明\n8\t\n10\t玄德\n7\t云长 曹操 曰", args=["--top", 3])
        ],
        points=3,
    ),
]
