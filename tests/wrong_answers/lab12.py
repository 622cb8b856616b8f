"""Plausible wrong answers: ({text of the solution: its replacement}, part of the message)."""

WRONG = {
    "12-split-points": [
        ({"sorted(sample)": "sample"}, "sort the sample first"),
        ({"i * len(keys) // reducers": "i * (len(keys) // reducers)"}, "multiply before"),
        ({"sorted(sample)": "sorted(set(sample))"}, "keep the sample's repeats"),
    ],
    "12-largest-first": [
        ({"by_ranges(3)": "{}"}, "three reducers that share the work"),
        ({"by_ranges(3)": '{"mapreduce.job.reduces": 3}'}, "With a hash"),
        ({"sorted(names)": "sorted(set(names))"}, "yield every line"),
        ({'size != "-"': "size"}, "ValueError"),
    ],
    "12-exit-pages": [
        ({"sortable(int(second))": "int(second)", "from_sortable(text)": "text"}, "10 is before 9"),
        ({"> 1800": ">= 1800"}, "more than 1,800"),
        ({"last_second is not None and": "last_second and"}, "also at second 0"),
        ({"in requests": "in sorted(requests)"}, "order itself"),
        (
            {
                "SORT_VALUES = True": "",
                "sortable(int(second))": "int(second)",
                "from_sortable(text)": "text",
                "in requests": "in sorted(requests)",
            },
            "order itself",
        ),
    ],
}
