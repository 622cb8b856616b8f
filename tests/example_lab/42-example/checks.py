"""The tests of lab 42: wrong answers, right ones, and a result that the lesson must show."""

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

RIGHT = {"42-ties": [{"ranked[:n]": "[word for word in ranked if ranked.index(word) < n]"}]}


def key_results():
    return ["('be', 2)"]
