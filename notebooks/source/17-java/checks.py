"""The tests of lab 17: its answers, its key results without MapReduce, and untidy files."""

from collections import Counter

import mrlab
from mrlab.text import read_stopwords, tokenizer

WRONG = {
    "17-read-fields": [
        ({'"big"': '"little"'}, "most significant byte first"),
        ({", signed=True": ""}, "as a signed number"),
        ({"data[:8]": "data[4:8]"}, "all 8 bytes"),
        ({".decode()": '.decode("latin-1")'}, "as UTF-8"),
        ({"data = data[end:]": "break"}, "where the word before it ends"),
    ],
    "17-which-reducer": [
        ({"code = 0": "code = 1"}, "start at 0"),
        ({"(code & (2**31 - 1))": "abs(code)"}, "not the same as abs()"),
        ({"(code & (2**31 - 1))": "code"}, "set the sign bit"),
        ({" + 2**31) % 2**32 - 2**31": ") % 2**32"}, "with a sign"),
        ({"in word:": "in word.encode():", "ord(character)": "character"}, "not UTF-8 bytes"),
    ],
    "17-translate": [
        ({"// 100": "/ 100"}, "round down"),
        ({">= self.least": "> self.least"}, "exactly 50 cents"),
        ({"self.totals[shop] += int(cents)": "yield shop, int(cents)"}, "one for each shop"),
        ({"sum(values) // 100": "sum(value // 100 for value in values)"}, "after you add"),
        ({'int(jobconf_from_env("sales.least", "50"))': "50"}, "the setting sales.least"),
    ],
}

FLOAT = "An amount of 50.0 equals 50."
FROM_A_STREAM = """\
import io
import struct


def read_entries(data):
    stream = io.BytesIO(data)
    while head := stream.read(9):
        count, length = struct.unpack(">qB", head)
        yield stream.read(length).decode(), count
"""

RIGHT = {
    "17-read-fields": [FROM_A_STREAM],
    "17-which-reducer": [
        {
            "31 * code + ord(character)": "(31 * code + ord(character)) & 0xFFFFFFFF",
            "(code & (2**31 - 1))": "code % 2**31",
        }
    ],
    "17-translate": [{"sum(values) // 100": "divmod(sum(values), 100)[0]"}],
}
EQUIVALENT = {
    "17-which-reducer": {
        "place: 31 * code + year + 2 ** 31 → 31 * code + year - 2 ** 31": "They are 2**32 apart.",
    },
    "17-translate": {
        "mapper: int(cents) → float(cents)": FLOAT,
        "mapper_init: int(jobconf_from_env('sales.least', '50')) → "
        "float(jobconf_from_env('sales.least', '50'))": FLOAT,
    },
}


def counted():
    words, stopwords = tokenizer(), read_stopwords(mrlab.corpus("stopwords-en"))
    counts = Counter(
        word
        for path in mrlab.corpus("shakespeare").glob("*.txt")
        for word in words(path.read_text(encoding="utf-8"))
        if word not in stopwords
    )
    return counts, sorted(word for word, count in counts.items() if count == 1)


def key_results():
    counts, once = counted()
    return [str((len(counts), len(once), once[-3:])), *map(str, counts.most_common(5))]


def key_results_on_hadoop():
    counts, once = counted()
    last = max(counts)
    return [
        f"part-r-00000: {len(counts) - len(once):,} rows",
        f"part-r-00001: {len(once):,} rows",
        f"Same rows: {len(counts):,} rows, as text. The order is the same too.",
        ",\n ".join([str((last, str(counts[last])))] * 5),  # the broken job repeats its last record
        "Same rows: 5 rows, as text. The order is the same too.",
    ]


def test_chinese_is_cut_into_words(student):
    for form in student.forms:
        student.tries(form, my_file="月亮，大海。\n")
        assert student.my_words.data.decode().split() == ["月亮", "大海"]


def test_the_java_job_counts_them_on_hadoop(student):
    student.tries(my_file="孔明看月亮，月亮很圆。\n孔明曰：月亮！\n")
    assert student.mine.pairs[0] == ("月亮", "3")
