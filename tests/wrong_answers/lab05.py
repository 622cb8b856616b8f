"""Plausible wrong answers: ({text of the solution: its replacement}, part of the message)."""

ONE_REDUCER = """\
    def steps(self):
        one = {"mapreduce.job.reduces": 1}
        return [MRStep(mapper=self.mapper, reducer=self.reducer, jobconf=one)]

"""

WRONG = {
    "05-longest": [
        ({"-len(word)": "len(word)"}, "is it negative"),
        (
            {
                "insort(self.best, (-len(word), word))": (
                    "self.best = sorted((dict(self.best) | {-len(word): word}).items())"
                )
            },
            "all keep a place",
        ),
    ],
    "05-with-ties": [
        ({"entry[0] <= cut": "entry[0] < cut"}, "keep the words that tie"),
        ({"self.options.top - 1": "self.options.top"}, "Its index is N - 1"),
        (
            {
                "self.best[self.options.top - 1][0]": (
                    "sorted(dict(self.best))[: self.options.top][-1]"
                )
            },
            "N different counts",
        ),
    ],
    "05-each-chapter": [
        (
            {"    def mapper(": '    JOBCONF = {"mapreduce.job.reduces": 3}\n    def mapper('},
            "sets its own number",
        ),
        (
            {"ranked[: self.options.top]": "counts.most_common(self.options.top)"},
            "Counter.most_common",
        ),
        (
            {
                "import MRJob": "import MRJob\nfrom mrjob.step import MRStep",
                "    def mapper(": ONE_REDUCER + "    def mapper(",
            },
            "sets its own number of reducers",
        ),
        ({"(-pair[1], pair[0]))": "(pair[1], pair[0]), reverse=True)"}, "then by word"),
    ],
}
