"""The headline numbers of lab 02, computed without MapReduce."""

from collections import Counter
from itertools import accumulate

import mrlab

BLOCK = 2**20


def key_results():
    paths = sorted(mrlab.corpus("shakespeare").glob("*.txt"))
    data = b"".join(path.read_bytes() for path in paths)
    lines = data.splitlines(keepends=True)
    starts = accumulate(map(len, lines[:-1]), initial=0)
    splits = Counter(max(start - 1, 0) // BLOCK for start in starts)
    blocks = [str(len(data[start : start + BLOCK])) for start in range(0, len(data), BLOCK)]
    return [
        repr(blocks),
        repr(list(splits.values())),
        repr([str(count) for count in splits.values()]),
        repr(("lines", len(lines))),
        f"'empty lines': {sum(not line.strip() for line in lines)}",
    ]
