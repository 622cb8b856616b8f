"""Plausible wrong answers: ({text of the solution: its replacement}, part of the message)."""

WRONG = {
    "03-modern-spelling": [
        ({"text.lower()": "text"}, "lower-case the table too"),
        ({"get(word, word)": "get(word)"}, "not in the table kept"),
        ({"row.split()": 'row.split(" ")'}, "ValueError"),
    ],
    "03-longest-words": [
        ({"-k1,1nr": "-k1,1r"}, "sorted as text"),
        ({"for word in values:": "for word in set(values):"}, "A set has no order"),
        ({"if word != previous:": "if word:"}, "each word written once"),
        ({'"stream.num.map.output.key.fields": 2,': "", " -k2,2": ""}, "part of the sort key"),
        ({'"mapreduce.job.reduces": 1,': ""}, "set mapreduce.job.reduces to 1"),
    ],
    "03-count-of-counts": [
        ({", jobconf=lowest_first": ""}, "sorted as text"),
        ({"-k1,1n": "-k1,1nr"}, "lowest count first"),
        ({"yield count, 1": "yield count, count"}, "each different word once"),
        ({'"mapreduce.job.reduces": 1,': ""}, "set mapreduce.job.reduces to 1"),
    ],
}
