"""Plausible wrong answers: ({text of the solution: its replacement}, part of the message)."""

WRONG = {
    "18-merge": [
        ({"a[0] + b[0]": "a[0] + 1"}, "may stand for many flights"),
        ({"(-summary[2], summary[3])": "-summary[2]"}, "In a tie"),
        ({"worst[3]": "min(a[3], b[3])"}, "stay with its delay"),
    ],
    "18-two-shuffles": [
        ({"yield key[1], 1": "yield key[1], len(list(values))"}, "count once for a page"),
        ({"users >= 2": "users == 2"}, "two users or more"),
        (
            {
                "reducer=self.distinct), MRStep(": "",
                "yield line.split(), None": "yield line.split()[::-1]",
                "sum(values)": "len(set(values))",
            },
            "a job with two steps",
        ),
    ],
    "18-count-shuffles": [
        ({"if not by_key:": "if name:"}, "still partitioned by key"),
        ({'["map", "flatMap"]': '["map"]'}, "both map and flatMap"),
        ({'["map", "flatMap"]': '["map", "flatMap", "filter"]'}, "Does filter keep"),
    ],
}
