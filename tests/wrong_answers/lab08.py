"""Plausible wrong answers: ({text of the solution: its replacement}, part of the message)."""

WRONG = {
    "08-range": [
        ({"(min(lows), max(highs))": "(max(highs) - min(lows),) * 2"}, "subtract only once"),
        ({"def combiner": "def combine"}, "no combiner ran"),
        (
            {
                "(int(words), int(words))": "(words, words)",
                "max(highs) - min(lows)": "int(max(highs)) - int(min(lows))",
            },
            "numbers or text",
        ),
        (
            {
                "(int(words), int(words))": "int(words)",
                "lows, highs = zip(*values)\n        yield play, (": (
                    "lows = highs = list(values)\n        yield play, ("
                ),
            },
            "fails the audit",
        ),
    ],
    "08-in-mapper-mean": [
        ({"(self.totals[speaker], count)": "(self.totals[speaker] / count, 1)"}, "mean of means"),
        ({"self.counts[speaker] += 1": "yield speaker, (int(words), 1)"}, "yielded 6 records"),
        ({"sum(totals) / sum(counts)": "sum(totals) // sum(counts)"}, "not //"),
    ],
    "08-quick-fire": [
        ({"position.zfill(6)": "int(position)"}, "pad the position"),
        ({"words <= 5": "words < 5"}, "Is 5 words short?"),
        ({"SORT_VALUES = True": ""}, "Is SORT_VALUES set"),
        ({"SORT_VALUES = True": "", "in values": "in sorted(values)"}, "did not sort the values"),
        ({"position.zfill(6)": "int(position)", "in values": "in sorted(values)"}, "order itself"),
        ({"in values": "in sorted(values)"}, "order itself"),
        ({"zfill(6)": "zfill(3)"}, "may have six digits"),
    ],
    "08-cast-size": [
        ({"sum(speaker.encode())": "int(position)"}, "counted twice"),
        ({"len(set(speakers))": "len(list(speakers))"}, "counted twice"),
        ({"sum(speaker.encode()) % 20": "0"}, "went to one reducer"),
        ({"sum(speaker.encode())": "hash(speaker)"}, "[hash]"),
    ],
}
