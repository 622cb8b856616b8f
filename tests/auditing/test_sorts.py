"""When a job means to sort, and when it gets its numbers in the order of their text."""

import pytest

import mrlab
from auditing.snippets import SUM, THEN, WORDS, audited, case, found, text

SCORES = mrlab.lines(["a 9", "b 120", "c 30", "d 4", "e 77"])
IDS = mrlab.lines(["1001 a", "1002 b", "998 c", "1004 d"])
PADDED_IDS = mrlab.lines(["0001 a", "0002 b", "0003 c", "0014 d"])
ONE_SHOP = mrlab.lines(["a 100", "a 9", "a 10"])
ONE = "JOBCONF = {'mapreduce.job.reduces': 1}"
TWO = "JOBCONF = {'mapreduce.job.reduces': 2}"
SORT_VALUES = "SORT_VALUES = True"
RELAY = "def reducer(self, key, values): yield from ((key, value) for value in values)"
SWAP = "def reducer(self, key, values): yield from ((value, key) for value in values)"
FIRST = "def reducer(self, key, values): yield key, next(values)"
THEN_RELAY = THEN % "reducer=self.relay" + RELAY.replace("reducer", "relay")
COMPARATOR = """
JOBCONF = {
    "mapreduce.job.reduces": %d,
    "mapreduce.job.output.key.comparator.class":
        "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
    "mapreduce.partition.keycomparator.options": "%s",
    "mapreduce.map.output.key.field.separator": "%s",
}
"""
BY_FIELDS = """
JOBCONF = {
    "mapreduce.job.output.key.comparator.class":
        "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
    "mapreduce.partition.keycomparator.options": "%s",
}
"""


def yields(record):
    return f"def mapper(self, _, line):\n  a, b = line.split()\n  yield {record}"


def by_count(key):
    """A word count, whose second step only passes on records under this key."""
    first = f"def reducer(self, word, ones): n = sum(ones); yield {key}, word"
    return WORDS, first, THEN_RELAY


SORTS = {
    "padded with spaces": case(yields("'%6d' % int(b), a"), SWAP, inputs=SCORES),
    "by rjust, and kept as the key": case(yields("b.rjust(6), a"), RELAY, inputs=SCORES),
    "padded with zeros": case(yields("b.zfill(6), a"), RELAY, inputs=SCORES),
    "padded decimals": case(yields("f'{int(b) / 4:8.2f}', a"), RELAY, inputs=SCORES),
    "padded, in a list": case(yields("[b.rjust(6), a], None"), RELAY, inputs=SCORES),
    "padded, before a word": case(yields("f'{int(b):05d} {a}', None"), RELAY, inputs=SCORES),
    "highest first": case(yields("str(99999 - int(b)), a"), SWAP, inputs=SCORES),
    "padded in the input": case(yields("b, a"), SWAP, inputs=mrlab.lines(["a 09", "b 30", "c 04"])),
    "counts of an earlier step": case(*by_count("f'{n:4d}'")),
    "plain counts of an earlier step": case(*by_count("n")),
    "with two reducers of its own": case(yields("b.zfill(6), a"), SWAP, TWO, inputs=SCORES),
    "by a comparator, with two of its own": case(
        yields("int(b), a"), SWAP, COMPARATOR % (2, "-k1,1nr", r"\t"), inputs=SCORES
    ),
    "under SORT_VALUES": case(yields("b.zfill(6), a"), SWAP, SORT_VALUES, inputs=SCORES),
    "under SORT_VALUES, after a count": case(*by_count("f'{n:04d}'"), SORT_VALUES),
    "under SORT_VALUES, by sortable": case(
        yields("sortable(-int(b)), a"),
        RELAY,
        SORT_VALUES,
        top="from mrlab.keys import sortable",
        inputs=SCORES,
    ),
    "under SORT_VALUES, by a comparator": case(
        yields("int(b), a"), SWAP, SORT_VALUES, BY_FIELDS % "-k1,1nr -k2,2", inputs=SCORES
    ),
}
AS_TEXT = {
    "100|9|the lowest price": case(yields("a, int(b)"), FIRST, SORT_VALUES, inputs=ONE_SHOP),
    "100|9|prices as text": case(yields("a, b"), FIRST, SORT_VALUES, inputs=ONE_SHOP),
    "100|9|in a list": case(yields("a, [int(b), a]"), FIRST, SORT_VALUES, inputs=ONE_SHOP),
    "100|9|passed on": case(yields("a, int(b)"), RELAY, SORT_VALUES, inputs=ONE_SHOP),
    "-0010|-0100|negative and padded": case(
        yields("a, '%05d' % -int(b)"), FIRST, SORT_VALUES, inputs=mrlab.lines(["a 10", "a 100"])
    ),
    "1000|999|padded too little": case(
        yields("a, b.zfill(3)"), FIRST, SORT_VALUES, inputs=mrlab.lines(["a 999", "a 1000"])
    ),
    "120.00|30.00|decimals": case(yields("'%.2f' % int(b), a"), RELAY, ONE, inputs=SCORES),
    "120|30|whole numbers": case(yields("int(b), a"), RELAY, ONE, inputs=SCORES),
    "120|30|text, swapped back": case(yields("b, a"), SWAP, ONE, inputs=SCORES),
    "120|30|no reducer": case(yields("int(b), a"), ONE, inputs=SCORES),
    "100|10|the second part of a key": case(yields("[a, int(b)], 1"), RELAY, ONE, inputs=ONE_SHOP),
    "9|77|a comparator without n": case(
        yields("int(b), a"), SWAP, COMPARATOR % (1, "-k1,1r", r"\t"), inputs=SCORES
    ),
    "120|30|the first two keys": case(
        yields("int(b), a"),
        ONE,
        "left = 2",
        "def reducer(self, n, names):\n  self.left -= 1\n  if self.left >= 0: yield min(names), n",
        inputs=SCORES,
    ),
}  # fmt: skip
QUIET = {
    "ids, relayed by a second step": case(yields("a, 1"), SUM, THEN_RELAY, inputs=IDS),
    "padded ids, relayed": case(yields("a, 1"), SUM, THEN_RELAY, inputs=PADDED_IDS),
    "ids from the second column, relayed": case(yields("b, 1"), SUM, THEN_RELAY, inputs=SCORES),
    "ids that lose their salt": case(
        yields("[a, len(b)], 1"),
        "def reducer(self, key, ones): yield key[0], sum(ones)",
        THEN_RELAY,
        inputs=IDS,
    ),
    "ids that a second step groups by": case(
        yields("a, b"), SWAP, THEN_RELAY, inputs=mrlab.lines(["x 1001", "y 998", "z 1003"])
    ),
    "padded ids": case(yields("a, b"), RELAY, inputs=PADDED_IDS),
    "ids, swapped": case(yields("a, b"), SWAP, inputs=IDS),
    "ids, written without quotes": case(
        yields("b, a"),
        RELAY,
        "OUTPUT_PROTOCOL = TextProtocol",
        top="from mrjob.protocol import TextProtocol",
        inputs=SCORES,
    ),
    "sections": case(yields("a, b"), RELAY, inputs=mrlab.lines(["1.2 a", "1.10 b", "2.1 c"])),
    "addresses and dates": case(
        yields("b, a"), SWAP, inputs=mrlab.lines(["a 10.0.0.1", "b 9.0.0.2", "c 2024-01-05"])
    ),
    "a secondary sort of ids": case(yields("a, b"), RELAY, SORT_VALUES, inputs=PADDED_IDS),
    "a secondary sort by a comparator": case(
        yields("a, int(b)"), RELAY, SORT_VALUES, BY_FIELDS % "-k1,1 -k2,2nr", inputs=SCORES
    ),
    "a sort under SORT_VALUES, with one reducer": case(
        yields("b.zfill(6), a"), SWAP, SORT_VALUES, ONE, inputs=SCORES
    ),
    "a histogram": case(yields("int(b), 1"), SUM, ONE, inputs=SCORES),
    "padded values": case(yields("a, b.zfill(5)"), FIRST, SORT_VALUES, inputs=ONE_SHOP),
    "values padded with spaces": case(yields("a, b.rjust(5)"), FIRST, SORT_VALUES, inputs=ONE_SHOP),
    "values that are only added": case(yields("a, int(b)"), SUM, SORT_VALUES, inputs=ONE_SHOP),
    "a total before its numbers": case(
        "def mapper(self, _, line): yield from [(line[0], '*'), (line[0], int(line[2:]))]",
        FIRST,
        SORT_VALUES,
        inputs=ONE_SHOP,
    ),
    "a padded sort with one reducer": case(yields("b.rjust(6), a"), SWAP, ONE, inputs=SCORES),
    "a numeric comparator": case(
        yields("int(b), a"), SWAP, COMPARATOR % (1, "-k1,1nr", r"\t"), inputs=SCORES
    ),
    "a comparator that cuts at the point": case(
        yields("int(b) / 2, a"), SWAP, COMPARATOR % (1, "-k1,1n -k2,2n", "."), inputs=SCORES
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", SORTS)
def test_a_total_sort_needs_one_reducer(name, tmp_path):
    report = audited(tmp_path, SORTS[name])
    assert found(report) == ["one-reducer"], report
    assert "sorted only with one reducer" in text(report)
    assert "as text" not in text(report)


@pytest.mark.parametrize("name", AS_TEXT)
def test_numbers_sorted_as_text_get_a_note(name, tmp_path):
    first, second, _ = name.split("|")
    report = audited(tmp_path, AS_TEXT[name])
    assert report, report
    assert f"as text, so {first} comes before {second}." in text(report)


@pytest.mark.parametrize("name", QUIET)
def test_ids_and_right_orders_get_no_finding_and_no_note(name, tmp_path):
    report = audited(tmp_path, QUIET[name])
    assert report, report
    assert "as text" not in text(report)
    assert "no output" not in text(report)


def test_ids_that_are_numbers_are_no_sort(tmp_path):
    assert audited(tmp_path, case(yields("int(a), 1"), SUM, THEN_RELAY, inputs=IDS))


def test_an_unpadded_sort_is_told_of_both_mistakes(tmp_path):
    report = audited(tmp_path, case(yields("int(b), a"), SWAP, inputs=SCORES))
    assert found(report) == ["one-reducer"]
    assert "120 comes before 30" in text(report)


def test_the_advice_on_sort_values_warns_of_text(tmp_path):
    report = audited(tmp_path, case(yields("a, int(b)"), FIRST, inputs=ONE_SHOP))
    assert "SORT_VALUES = True, which sorts them as text" in text(report)


def test_words_that_are_digits_get_no_note():
    assert "as text" not in text(mrlab.audit("wordcount", mrlab.lines(["act 9 act 10 act 100"])))
