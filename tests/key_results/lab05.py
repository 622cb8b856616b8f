"""Lab 05's headline numbers, computed without its jobs."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import mrlab
from mrlab.text import read_stopwords, tokenizer


def key_results():
    with TemporaryDirectory() as folder:
        names = Path(folder, "names.txt")
        people = ["孔明", "玄德", "云长", "曹操"]
        names.write_text("".join(f"{name} 1000000\n" for name in people), encoding="utf-8")
        words = tokenizer("zh", str(names))(mrlab.corpus("sanguo").read_text(encoding="utf-8"))
    stopwords = read_stopwords(mrlab.corpus("stopwords-zh"))
    counts = Counter(word for word in words if len(word) > 1 and word not in stopwords)
    top = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:50]
    survivor = {count: word for word, count in sorted(counts.items())}
    lost = [(word, count) for word, count in top if survivor[count] != word]
    return [str(top[:3]), str(top[-1]), str(lost), f"version 3 {{'Entries': {len(counts)}}}"]
