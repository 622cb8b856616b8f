"""What tests lab 42: wrong and right answers, and key results computed without MapReduce."""

WRONG = {
    "42-mean-length": [
        ({"line.lower()": "line"}, "Are A and a the same letter"),
        ({"(sum(lengths), sum(counts))": "(sum(lengths) / sum(counts), 1)"}, "a mean of means"),
        ({"def combiner": "def combine"}, "no combiner ran"),
        ({"line.lower().split()": 'line.lower().split(" ")'}, "IndexError"),
        ({"(sum(lengths), sum(counts))": "(sum(lengths), len(counts))"}, "fails the audit"),
    ],
    "42-ties": [
        ({"(-counts[word], word))": "(counts[word], word), reverse=True)"}, "their order is not"),
        ({"ranked[:n]": "[ranked[i] for i in range(n)]"}, "IndexError"),
    ],
}
