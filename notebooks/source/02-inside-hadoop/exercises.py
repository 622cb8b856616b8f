"""The exercises of lab 02."""

from collections.abc import Callable

from mrlab.exercises import Call, Case, Complaint, Exercise, Result

THREE_LINES = "ab\ncd\nef\n"
ONE_SPLIT_A_FILE = {"mapreduce.job.maps": 1}


def counts_bad_lines(fields: int, number: int) -> Callable[[Result], str | None]:
    def rule(result: Result) -> str | None:
        if "Bad lines" not in result.counters:
            return Complaint(
                'But there is no group of counters named "Bad lines". The group comes first.'
            )
        for name, expected in {"fields": fields, "number": number}.items():
            if (count := result.counters["Bad lines"].get(name, 0)) != expected:
                return Complaint(
                    'But the counter "{name}" is {found}, and should be {expected}. '
                    "Is each bad line counted just once, an empty one too?",
                    name=name,
                    found=count,
                    expected=expected,
                )
        return None

    return rule


EXERCISES = [
    Exercise(
        "02-bad-lines",
        hints=[
            "Split the line first, and look at the number of fields before you use them.",
            "int raises ValueError for text that is not a whole number. Use try and except.",
            'self.increment_counter("Bad lines", "fields") adds 1. Then return from the mapper.',
        ],
        cases=[
            Case(
                "the example",
                "ann 3\nbob\nann x\nann 4",
                expect={"ann": 7},
                rule=counts_bad_lines(1, 1),
                tip="Does a bad line still yield a record? It should only be counted.",
            ),
            Case(
                "an empty line, and a line with three fields",
                "ann 3\n\nbob 1 2\nbob 5\nann 2.5",
                rule=counts_bad_lines(2, 1),
                tip="Is a line with too many fields skipped too?",
            ),
            Case(
                "zero and a negative number",
                "ann -3\nbob 0\nann 10\ncat ten",
                rule=counts_bad_lines(0, 1),
                tip="-3 and 0 are whole numbers. Do you let int decide, and not isdigit?",
            ),
            Case(
                "a tab, and several spaces",
                "ann\t3\nbob   4\ncat",
                rule=counts_bad_lines(1, 0),
                tip="Any white space separates the fields. Do you use split() with no argument?",
            ),
        ],
        hidden=[
            Case(
                "two files",
                {"one.txt": "a\t1\nb\nc d\n\na  2", "two.txt": "a -9\nb 4 4\nb 1e3\nb 7"},
                rule=counts_bad_lines(3, 2),
            )
        ],
    ),
    Exercise(
        "02-read-split",
        hints=[
            "Go through all the lines of the text, and keep the position at which each starts.",
            'The next line starts len(line) + 1 later, because "\\n" takes a byte too.',
            "Keep a line if start < position <= end. Position 0 is a special case.",
        ],
        cases=[
            Call(
                "the example's first split",
                [THREE_LINES, 0, 4],
                expect=["ab", "cd"],
                tip="Does the first split get the line at 0? Does it finish its last line?",
            ),
            Call(
                "the example's second split",
                [THREE_LINES, 4, 9],
                expect=["ef"],
                tip='Do you skip the line that the split starts in? Do you count each "\\n"? '
                'No line starts after the last "\\n".',
            ),
            Call(
                "a line that starts exactly at the split's end",
                [THREE_LINES, 0, 3],
                tip="That line belongs to this split, because the next one will skip it.",
            ),
            Call(
                "a line that starts exactly at the split's start",
                [THREE_LINES, 3, 9],
                tip="The split before has read that line. Would it be read twice?",
            ),
            Call(
                "a split inside one long line",
                ["a very long line\nend\n", 4, 8],
                tip="No line starts in this split, so it has none.",
            ),
            Call("empty lines", ["a\n\n\nb\n", 1, 5], tip="An empty line is a line too."),
            Call(
                "equal lines, with spaces in them",
                ["a b\na b\na b\n", 0, 5],
                tip="Do you cut only at the line ends, and give each line its own position?",
            ),
        ],
        hidden=[
            Call("a middle split", ["one\ntwo\n\nthree\nfour\nfive\n", 4, 15]),
            Call("the whole text", ["x\nx\nx\n", 0, 6]),
        ],
    ),
    Exercise(
        "02-file-report",
        hints=[
            'The key is the file\'s name: address.split("/")[-1].',
            "Yield one record for each line. A reducer can then count the records and add them up.",
            "A reducer's values can be read only once, so count and add in the same loop.",
        ],
        cases=[
            Case(
                "the example",
                {"a.txt": "to be\nor not to be"},
                expect={"a.txt": [2, 6]},
                jobconf=ONE_SPLIT_A_FILE,
                tip="Is the key the name alone? Is there one pair, with the lines first? "
                "If a total is 0, does your reducer read its values twice?",
            ),
            Case(
                "two files, and an empty line",
                {"a.txt": "to be\n\nor  not", "b.txt": " that is\tthe question "},
                jobconf=ONE_SPLIT_A_FILE,
                tip="An empty line is a line with no words. Do you use split() with no argument?",
            ),
            Case(
                "a file in three splits",
                {"long.txt": "one\ntwo words\nnow three words\nand then four words\nthe end"},
                jobconf={"mapreduce.job.maps": 3},
                tip="Several map tasks read this file. Does a reducer add up their shares?",
            ),
        ],
        hidden=[
            Case(
                "three files",
                {"x.txt": "a b c\n" * 9, "y.txt": "\n\nword", "z.txt": " two\twords "},
                jobconf={"mapreduce.job.maps": 5},
            )
        ],
    ),
]
