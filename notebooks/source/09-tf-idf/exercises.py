"""The exercises of lab 09."""

import json

from mrlab.exercises import Call, Case, Complaint, Exercise, Result


def routed(result: Result) -> str | None:
    if (count := len(result.parts)) == 1:
        return Complaint("But it is in 1 part file, and the task asks for 3.")
    if count != 3:
        return Complaint("But it is in {count} part files, and the task asks for 3.", count=count)
    for name, data in result.parts.items():
        for line in data.splitlines():
            token = json.loads(line.split(b"\t")[0])
            wanted = {"#": "part-00000", "@": "part-00001"}.get(token[0], "part-00002")
            if name != wanted:
                return Complaint(
                    "But {token!r} is in {part}, not {wanted}. "
                    "Does the partitioner hash just the byte that holds your tag? "
                    'That is byte 2 of [0, "#tea"], but byte 3 of ["0", "#tea"].',
                    token=token,
                    part=name,
                    wanted=wanted,
                )
    return None


def table(*rows: str) -> str:
    return "\n".join(row.replace(" ", "\t") for row in rows)


EXERCISES = [
    Exercise(
        "09-two-frequencies",
        hints=[
            "The mapper sends one value for each document that has the word.",
            "You can read the values only once. Count them and add them up in the same loop.",
        ],
        cases=[
            Case(
                "the example",
                "d1\tto be or not to be\nd2\tto do",
                expect={"to": [2, 3], "be": [1, 2], "or": [1, 1], "not": [1, 1], "do": [1, 1]},
                tip="Does the mapper yield a word once for each document? "
                "Does the reducer read the values twice? They come only once.",
            ),
            Case(
                "documents with equal counts",
                {"one.txt": "d1\tla la\nd2\tla la\nd3\tdi", "two.txt": "d4\tla di\nd5\t"},
                tip="Do two documents with the same count still count as two?",
            ),
        ],
        hidden=[Case("more documents", "a\tx y x\nb\tx x z\nc\ty\nd\tz z z x")],
        points=1,
    ),
    Exercise(
        "09-route",
        hints=[
            "Start each key with the number of its part, and drop that number in the reducer.",
            'The key [1, "@ann"] has its tag in byte 2 of field 1. Bytes are counted from 1.',
        ],
        cases=[
            Case(
                "the example",
                "#tea @ann tea #tea",
                expect={"#tea": 2, "@ann": 1, "tea": 1},
                tip="Does your reducer drop the tag from the key?",
                rule=routed,
            ),
            Case(
                "marks inside a token",
                {"one.txt": "c# is fun @bo\n\n#code a@b", "two.txt": "@bo @cy #fun 2 is"},
                rule=routed,
            ),
        ],
        hidden=[Case("more tokens", "#a #b @c @d e f\n#a e 0 1 f# x@y", rule=routed)],
    ),
    Exercise(
        "09-cosine",
        hints=[
            "Calculate three sums: one over the shared words, and one over each whole document.",
            "math.hypot(*a.values()) is the norm of a. Test the norms before you divide.",
        ],
        cases=[
            Call(
                "the example",
                [{"cat": 3, "mat": 4}, {"cat": 2}],
                expect=0.6,
                tip="Do you divide by both norms, each taken over all the words of its document?",
            ),
            Call(
                "words in another order",
                [{"cat": 1, "dog": 2}, {"ant": 2, "dog": 3, "cat": 6}],
                tip="Do you pair the weights by their word, or by their place in the dict?",
            ),
            Call("no shared word", [{"cat": 0.5}, {"dog": 0.25}]),
            Call("an empty document", [{}, {"cat": 1.0}]),
            Call("two empty documents", [{}, {}]),
            Call("weights that are all 0", [{"cat": 0.5, "the": 0.0}, {"the": 0.0}]),
        ],
        hidden=[
            Call("longer documents", [{"a": 0.1, "b": 0.7, "c": 0.2}, {"d": 0.9, "b": 0.3}]),
            Call("an empty second document", [{"a": 2.0}, {}]),
        ],
    ),
    Exercise(
        "09-all-pairs",
        hints=[
            "Join the table with itself: key by word, to group the documents that share a word.",
            "Step 1 yields a product for each pair of a word's documents. Step 2 adds them up.",
            "combinations(sorted(values), 2) gives each pair once, with its ids in order.",
        ],
        cases=[
            Case(
                "the example",
                table("a cat 1", "a mat 2", "b cat 3", "b mat 4", "c dog 5"),
                expect=[(["a", "b"], 11.0)],
                tip="Is each pair of different ids given once, with its products added up?",
            ),
            Case(
                "ids that arrive out of order",
                table("c cat 0.5", "a cat 2", "b cat 4", "a dog 1.5", "c dog 3"),
                tip="Do you sort a word's documents, and then pair each with every later one?",
            ),
        ],
        hidden=[
            Case(
                "two files",
                {
                    "one.txt": table("z x 1", "y x 2", "w q 3"),
                    "two.txt": table("z q 0.25", "w x 5", "y r 1"),
                },
            )
        ],
        points=3,
    ),
]
