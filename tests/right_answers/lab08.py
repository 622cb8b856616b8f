"""Answers that are right in another way, and the mutants that are right too, with the reason."""

BY_GAPS = """%%job
from mrjob.job import MRJob
class QuickFire(MRJob):
    SORT_VALUES = True
    def mapper(self, _, line):
        play, speaker, position, words = line.split("\\t")
        yield play, f"{int(position):06} {words}"
    def reducer(self, play, values):
        last_long = longest = 0
        for value in values:
            position, words = map(int, value.split())
            if words > 5:
                last_long = position
            longest = max(longest, position - last_long)
        yield play, longest
"""
FLOAT = "A length of 7.0 equals 7."
SALT = "Any salt that comes from the name alone, and differs between names, will do."

RIGHT = {
    "08-range": [
        {
            "(int(words), int(words))": "[int(words)]",
            "lows, highs = zip(*values)\n        yield play, (": (
                "lows = highs = sum(values, [])\n        yield play, ("
            ),
            "lows, highs = zip(*values)": "lows = highs = sum(values, [])",
        },
    ],
    "08-in-mapper-mean": [
        {
            "(self.totals[speaker], count)": "(self.totals[speaker] / count, count)",
            "sum(totals) /": "sum(mean * n for mean, n in zip(totals, counts)) /",
        },
    ],
    "08-quick-fire": [
        BY_GAPS,
        {"position.zfill(6)": "1_000_000 + int(position)"},
        {"position.zfill(6)": "9_999_999 - int(position)"},  # a run is as long backwards
    ],
    "08-cast-size": [
        {"sum(speaker.encode()) % 20": "speaker[0]"},
        {"sum(speaker.encode()) % 20": "len(speaker) % 2"},
        {"sum(speaker.encode()) % 20": "speaker"},
    ],
}
EQUIVALENT = {
    "08-range": {"mapper: int(words) → float(words)": FLOAT},
    "08-in-mapper-mean": {"mapper: int(words) → float(words)": FLOAT},
    "08-quick-fire": {
        "mapper: position.zfill(6) → position.zfill(7)": "Any width from 6 up will do.",
        "mapper: int(words) → float(words)": FLOAT,
    },
    "08-cast-size": {
        "add_salt: sum(speaker.encode()) % 20 → sum(speaker.encode()) // 20": SALT,
        "add_salt: sum(speaker.encode()) % 20 → sum(speaker.encode())": SALT,
        "add_salt: sum(speaker.encode()) % 20 → sum(speaker.encode()) % 21": SALT,
        "add_salt: sum(speaker.encode()) % 20 → sum(speaker.encode()) % 19": SALT,
        "add_salt: sum(speaker.encode()) → max(speaker.encode())": SALT,
        "add_salt: sum(speaker.encode()) → len(list(speaker.encode()))": SALT,
    },
}
