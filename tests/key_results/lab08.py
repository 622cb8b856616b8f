"""The headline numbers of lab 08, computed without MapReduce."""

from collections import defaultdict
from itertools import pairwise
from statistics import mean

import mrlab


def key_results():
    lengths, positions = defaultdict(list), defaultdict(list)
    for path in mrlab.corpus("shakespeare").glob("*.txt"):
        for paragraph in path.read_text(encoding="utf-8").split("\n\n"):
            speaker, *lines = paragraph.split("\n")
            if speaker.isupper() and any(lines):
                lengths[path.stem].append(sum(len(line.split()) for line in lines))
                if path.stem == "hamlet":
                    positions[speaker].append(len(lengths["hamlet"]))
    every = [words for play in lengths.values() for words in play]
    gap, speaker = max((b - a, s) for s, each in positions.items() for a, b in pairwise(each))
    longest, play = max((mean(each), play) for play, each in lengths.items())
    return [
        f"{len(every):,} lines",
        f"{play}: {longest:.1f} words",
        repr((speaker, gap)),
        str(sum(words < 50 for words in every)),
        f"Bands {len(every)}",
    ]
