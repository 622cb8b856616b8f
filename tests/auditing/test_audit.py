"""The audit names each mistake, however it is written, and leaves right jobs alone."""

import os
import random
import re
from functools import partial
from pathlib import Path

import mrjob.examples
import pytest

import mrlab
from auditing.snippets import (
    GATHER,
    KEEP,
    MEAN,
    PRICE,
    PRICES,
    SHOP,
    SUM,
    TAGGED,
    TEXT,
    THEN,
    TOP_TWO,
    WORDS,
    case,
    write_job,
)
from mrlab.auditing import causes

EXAMPLES = Path(mrjob.examples.__file__).parent


@pytest.fixture
def write(tmp_path):
    return partial(write_job, tmp_path)


# A name is the cause, a word of the explanation, and what the job does.
WRONG = {
    "combiner|mean of means|mean": case(PRICE, MEAN, "combiner = reducer", inputs=PRICES),
    "combiner|associative|len": case(
        WORDS, "def reducer(self, k, v): yield k, len(list(v))\ncombiner = reducer"
    ),
    "combiner|associative|right only if run once": case(
        WORDS, SUM, "def combiner(self, k, v): yield k, len(list(v))"
    ),
    "combiner|filtering|threshold": case(
        WORDS, SUM, "def combiner(self, k, v):\n  if (n := sum(v)) > 1: yield k, n"
    ),
    "combiner|changes the key|upper": case(
        WORDS, SUM, "def combiner(self, k, v): yield k.upper(), sum(v)"
    ),
    "combiner|changes the key|one key for all": case(
        WORDS,
        "def combiner(self, k, v): yield None, (sum(v), k)",
        "def reducer(self, _, pairs): yield max(pairs)",
    ),
    "combiner|another type|sum and count": case(
        PRICE,
        "def combiner(self, k, v): v = list(v); yield k, (sum(v), len(v))",
        "def reducer(self, k, v): s, n = map(sum, zip(*v)); yield k, s / n",
        inputs=PRICES,
    ),
    "combiner|another type|crashes as it stands": case(
        WORDS, SUM, "def combiner(self, k, v): yield k, list(v)"
    ),
    "value-order|any order|list": case(
        PRICE, "def reducer(self, k, v): yield k, list(v)", inputs=PRICES
    ),
    "value-order|any order|join": case(TAGGED, inputs=SHOP),
    "value-order|keys that tie|a sort by count alone": case(
        """
        JOBCONF = {
            "mapreduce.job.reduces": 1,
            "stream.num.map.output.key.fields": 2,
            "mapreduce.job.output.key.comparator.class":
                "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
            "mapreduce.partition.keycomparator.options": "-k1,1nr",
        }
        def mapper(self, _, line): yield len(line), line
        """,
        inputs=mrlab.lines(["a", "b", "cc"]),
    ),
    "value-order|step 2|tie": case(
        WORDS,
        SUM,
        THEN % "mapper=self.gather, reducer=self.best",
        "def gather(self, word, n): yield None, (word, n)",
        "def best(self, _, pairs): yield max(pairs, key=lambda pair: pair[1])",
        inputs=mrlab.lines(["a b", "c a b"]),
    ),
    "state|split|line numbers": case(
        "def mapper(self, _, line):\n  global n\n  n += 1\n  yield n, line", top="n = 0"
    ),
    "state|split|seen": case(
        SUM,
        """
        seen = set()
        def mapper(self, _, line):
            for word in line.split():
                if word not in self.seen:
                    self.seen.add(word)
                    yield "distinct", 1
        """,
    ),
    "state|split|chapter": case(
        SUM,
        """
        chapter = None
        def mapper(self, _, line):
            if line.startswith("CHAPTER"):
                self.chapter = line
            yield self.chapter, 1
        """,
        inputs=mrlab.lines(["CHAPTER 1", "one line", "another", "CHAPTER 2", "a third"]),
    ),
    "state|split|mean of each task": case(
        MEAN,
        """
        def mapper_init(self): self.lengths = []
        def mapper(self, _, line): self.lengths.append(len(line))
        def mapper_final(self): yield None, sum(self.lengths) / len(self.lengths)
        """,
    ),
    "state|sets counts|global table": case(
        """
        def mapper(self, _, line):
            for word in line.split():
                counts[word] += 1
                yield word, None
        def reducer(self, word, _): yield word, counts[word]
        """,
        top="counts = defaultdict(int)",
    ),
    "state|sets self.total|class attribute": case(
        """
        total = 0
        def mapper(self, _, line):
            for word in line.split():
                Job.total += 1
                yield word, 1
        def reducer(self, word, ones): yield word, sum(ones) / Job.total
        """
    ),
    "state|sets self.lines|attribute": case(
        """
        def mapper_init(self): self.lines = 0
        def mapper(self, _, line):
            self.lines += 1
            yield None, len(line)
        def reducer(self, _, lengths): yield "mean", sum(lengths) / self.lines
        """
    ),
    "one-reducer|Top-N|heap": case(WORDS, KEEP, TOP_TWO),
    "one-reducer|Top-N|best so far": case(
        WORDS,
        """
        best = (0, "")
        def reducer(self, word, ones): self.best = max(self.best, (sum(ones), word))
        def reducer_final(self): yield self.best
        """,
    ),
    "one-reducer|total|order inversion": case(
        """
        total = 1
        def mapper(self, _, line):
            for word in line.split():
                yield from [(word, 1), ("*", 1)]
        def reducer(self, word, ones):
            if word == "*": self.total = sum(ones)
            else: yield word, sum(ones) / self.total
        """
    ),
    "one-reducer|sorted only|at the end": case(
        WORDS, KEEP, "def reducer_final(self): yield from sorted(self.seen, reverse=True)"
    ),
    "one-reducer|sorted only|padded key": case(
        WORDS,
        SUM,
        THEN % "mapper=self.pad, reducer=self.unpad",
        "def pad(self, word, n): yield f'{n:05d}', word",
        "def unpad(self, n, words): yield from ((word, int(n)) for word in words)",
    ),
    "one-reducer|sorted only|comparator": case(
        """
        JOBCONF = {
            "mapreduce.job.output.key.comparator.class":
                "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
            "mapreduce.partition.keycomparator.options": "-k1,1nr",
        }
        def mapper(self, _, line): yield len(line), line
        def reducer(self, n, lines): yield n, sorted(lines)
        """
    ),
    "pruning|before they are summed|most_common": case(
        GATHER, SUM, "def mapper_final(self): yield from self.counts.most_common(1)"
    ),
    "pruning|before they are summed|threshold": case(
        GATHER,
        SUM,
        "def mapper_final(self): yield from ((w, n) for w, n in self.counts.items() if n >= 2)",
    ),
    "pruning|before they are summed|heap": case(
        SUM,
        """
        def mapper_init(self): self.heap = []
        def mapper(self, _, line):
            heapq.heappush(self.heap, (int(line.split()[1]), line.split()[0]))
            if len(self.heap) > 1: heapq.heappop(self.heap)
        def mapper_final(self): yield from ((word, n) for n, word in self.heap)
        """,
        inputs=mrlab.lines(["x 3", "a 4", "x 3", "b 4"]),
    ),
    "hash|crc32|buckets": case(SUM, "def mapper(self, _, line): yield hash(line) % 10, 1"),
    "hash|as on Hadoop|a salt that two tasks must agree on": case(
        THEN % "reducer=self.total",
        "def mapper(self, _, line): yield hash(line) % 2**40, line",
        "def reducer(self, _, lines): yield 'distinct', len(set(lines))",
        "def total(self, key, counts): yield key, sum(counts)",
        inputs=mrlab.lines(["a", "b", "b", "a"]),
    ),
    "hash|set|list of a set": case(
        "def mapper(self, _, line): yield line, list(set(line.split()))"
    ),
    "randomness|unseeded|sample": case(
        "def mapper(self, _, line):\n  if random.random() < 0.2: yield None, line"
    ),
    "randomness|unseeded|uuid": case("def mapper(self, _, line): yield uuid.uuid4().hex, line"),
    "randomness|clock|time": case("def mapper(self, _, line): yield line, time.time_ns()"),
    "print|mapper|line": case(SUM, "def mapper(self, _, line): print(line); yield line, 1"),
    "print|reducer|values": case(WORDS, "def reducer(self, k, v): print(k, v); yield k, sum(v)"),
    "print|combiner|write": case(
        WORDS, SUM, "def combiner(self, k, v): sys.stdout.write(k); yield k, sum(v)"
    ),
}

RIGHT = {
    "float sum": case(PRICE, SUM, "combiner = reducer", inputs=PRICES),
    "float sum that cancels": case(PRICE, SUM, inputs=mrlab.lines(["a .1", "a .2", "a -.3"])),
    "float inside text": case(
        PRICE, "def reducer(self, k, v): yield k, f'total:{sum(v)}'", inputs=PRICES
    ),
    "mean rounded on the edge": case(
        PRICE,
        "def reducer(self, k, v): v = list(v); yield k, round(sum(v) / len(v), 2)",
        inputs=mrlab.lines(["a 0.1", "a 0.2", "a 0.3", "a 0.1"]),
    ),
    "mean by tuples and lists": case(
        "def mapper(self, _, line): yield line[0], (float(line[2:]), 1)",
        "def combiner(self, k, v): yield k, list(map(sum, zip(*v)))",
        "def reducer(self, k, v): s, n = map(sum, zip(*v)); yield k, s / n",
        inputs=PRICES,
    ),
    "SORT_VALUES join": case(TAGGED, "SORT_VALUES = True", inputs=SHOP),
    "stripes": case(
        "def mapper(self, _, line): yield from ((w, line[0]) for w in line.split())",
        "def reducer(self, k, v): yield k, Counter(v)",
    ),
    "index by file name, with sets": case(
        """
        def mapper(self, _, line):
            for word in set(line.split()):
                yield word, os.path.basename(jobconf_from_env("mapreduce.map.input.file"))
        def reducer(self, word, names): yield word, sorted(set(names))
        """,
        inputs=SHOP,
    ),
    "map only": case("def mapper(self, _, line):\n  if 'cat' in line: yield None, line"),
    "standard error": case(
        SUM, "def mapper(self, _, line): print(line, file=sys.stderr); yield line, 1"
    ),
    "in-mapper combining": case(
        GATHER, SUM, "def mapper_final(self): yield from self.counts.items()"
    ),
    "in-mapper combining in a global": case(
        SUM,
        "def mapper(self, _, line): counts.update(line.split())",
        "def mapper_final(self): yield from counts.items()",
        top="counts = Counter()",
    ),
    "one heap for mapper and reducer": case(
        """
        heap = []
        def offer(self, item):
            heapq.heappush(self.heap, item)
            if len(self.heap) > 2: heapq.heappop(self.heap)
        def mapper(self, _, line): self.offer([len(line), line])
        def mapper_final(self): yield from ((None, item) for item in self.heap)
        def reducer(self, _, items):
            for item in items: self.offer(item)
            while self.heap: yield heapq.heappop(self.heap)
        """
    ),
    "Top-N with one reducer": case(WORDS, KEEP, TOP_TWO, "JOBCONF = {'mapred.reduce.tasks': 1}"),
    "Top-N of each reducer, merged": case(
        WORDS,
        KEEP,
        """
        def local(self): yield from ((None, pair) for pair in heapq.nlargest(2, self.seen))
        def merge(self, _, pairs): yield from heapq.nlargest(2, pairs)
        def steps(self):
            first = MRStep(mapper=self.mapper, reducer_init=self.reducer_init,
                           reducer=self.reducer, reducer_final=self.local)
            return [first, MRStep(reducer=self.merge)]
        """,
    ),
    "numbered groups are no sort": case(
        SUM, "def mapper(self, _, line): yield f'{len(line):02d}', 1",
        inputs=mrlab.lines(["a", "bb", "ccc", "dddd"]),
    ),
    "random salt, taken off again": case(
        SUM,
        THEN % "mapper=self.unsalt, reducer=self.reducer",
        "def mapper(self, _, line): yield (line[0], random.randrange(2)), 1",
        "def unsalt(self, key, n): yield key[0], n",
    ),
    "seeded by the record": case(
        "def mapper(self, _, line): yield line, random.Random(line).random()"
    ),
    "seeded in each task": case(
        "def mapper_init(self): random.seed(42)",
        "def mapper(self, _, line): yield line, random.random()",
    ),
}  # fmt: skip


def marked(names):
    """Fresh processes take a second or two."""
    fresh = ("hash|", "index by")
    return [pytest.param(n, marks=[pytest.mark.slow] * n.startswith(fresh)) for n in names]


@pytest.mark.parametrize("name", marked(WRONG))
def test_a_mistake_is_named(name, write, capfd):
    body, top, inputs = WRONG[name]
    cause, words, _ = name.split("|")
    report = mrlab.audit(write(body, top), inputs)
    assert not report
    assert [finding.cause for finding in report.findings] == [cause], report
    assert words in " ".join(str(report.findings[0]).split())
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", marked(RIGHT))
def test_a_right_job_raises_no_alarm(name, write, capfd):
    body, top, inputs = RIGHT[name]
    report = mrlab.audit(write(body, top), inputs)
    assert report, report
    assert "no output" not in repr(report)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("word_freq_count", []),
        ("wc", []),
        ("most_used_word", []),
        ("count_lines_right", []),
        ("count_lines_wrong", ["state"]),
    ],
)
def test_mrjobs_examples(name, found):
    report = mrlab.audit(EXAMPLES / f"mr_{name}.py", TEXT)
    assert [finding.cause for finding in report.findings] == found


@pytest.mark.parametrize(
    ("name", "inputs", "args"),
    [
        ("wordcount", TEXT, []),
        ("topn", TEXT, ["--top", 2]),
        ("topn-counts", mrlab.lines(["x\t3", "a\t4", "x\t3", "b\t4"]), ["--top", 2]),
        pytest.param("index", mrlab.lines(["1\t月亮之上", "2\t月亮"]), [], marks=pytest.mark.slow),
        pytest.param(
            "tfidf", mrlab.lines(["1\t今天很开心", "2\t今天下雨"]), [], marks=pytest.mark.slow
        ),
    ],
)
def test_the_five_exercises(name, inputs, args):
    report = mrlab.audit(name, inputs, args=args)
    assert report, report
    assert "as text" not in " ".join(str(report).split())


def audit_case(write, name, inputs=None, **options):
    body, top, own_inputs = (WRONG | RIGHT)[name]
    return mrlab.audit(write(body, top), inputs or own_inputs, **options)


def test_the_example_is_small_and_holds_both_answers(write):
    inputs = mrlab.lines(["b 5"] * 40 + ["a 1"] + ["c 7"] * 40 + ["a 2"], name="dir/prices.txt")
    (finding,) = audit_case(write, "value-order|any order|list", inputs).findings
    assert str(finding).endswith(
        "Input prices.txt:\n    a 1\n    a 2\n"
        'With the values in one order:\n    "a"\t[1.0, 2.0]\n'
        'With the values in the opposite order:\n    "a"\t[2.0, 1.0]'
    )


@pytest.mark.parametrize(
    "name", marked(["hash|crc32|buckets", "randomness|unseeded|sample", "print|reducer|values"])
)
def test_the_repr_is_the_same_every_time_and_has_the_example(name, write):
    first = repr(audit_case(write, name))
    assert first == repr(audit_case(write, name))
    assert "Input lines.txt" in first
    assert "0x" not in first


def test_an_example_that_cannot_be_repeated_is_left_out_of_the_repr(write):
    one, other = (audit_case(write, "randomness|unseeded|uuid") for _ in range(2))
    assert repr(one) == repr(other)
    assert str(one) != str(other)


def test_a_retried_task_finds_the_file_that_its_first_attempt_wrote(write, tmp_path):
    body = f"""def mapper(self, _, line):
    with open({str(tmp_path / "log")!r}, "a") as log:
        yield line, log.write(line) + log.tell()"""
    (finding,) = mrlab.audit(write(body), TEXT).findings
    assert finding.cause == "state"
    assert "remains after" in str(finding)


def test_two_mistakes_are_both_named(write):
    body, _, _ = case(
        GATHER, KEEP, TOP_TWO, "def mapper_final(self): yield from self.counts.most_common(2)"
    )
    assert [f.cause for f in mrlab.audit(write(body), TEXT).findings] == ["pruning", "one-reducer"]


@pytest.mark.parametrize(
    "options",
    [{"jobconf": {"mapreduce.job.reduces": 1}}, {"args": ["-D", "mapreduce.job.reduces=1"]}],
)
def test_the_caller_may_fix_the_reducers(options, write):
    assert audit_case(write, "one-reducer|Top-N|heap", **options)


def test_a_set_that_is_only_searched_starts_no_process(write):
    body, _, _ = case(SUM, "def mapper(self, _, line): yield line in STOP, 1")
    assert "fresh" not in repr(mrlab.audit(write(body, "STOP = {'a', 'b'}"), TEXT))


def test_a_big_input_is_sampled_and_the_report_says_so(write):
    inputs = mrlab.lines(f"line {number}" for number in range(50_000))
    assert "1,000 of the input's 50,000 lines" in repr(audit_case(write, "map only", inputs))


def test_a_job_that_needs_the_whole_input_gets_it(write):
    body, _, _ = case(
        "def mapper(self, _, line): yield None, 1",
        "def reducer(self, _, ones): assert sum(ones) == 1500; yield 'all', 'there'",
    )
    report = mrlab.audit(write(body), mrlab.lines(["a"] * 1500))
    assert report
    assert "sample" not in repr(report)


def test_a_job_that_always_crashes_raises_its_own_error(write):
    with pytest.raises(mrlab.MrlabError, match="ZeroDivisionError"):
        mrlab.audit(write("def mapper(self, _, line): yield line, 1 / 0"), TEXT)


@pytest.mark.slow
def test_a_fresh_process_that_ends_gives_a_clear_error(write):
    body = f"""def mapper(self, _, line):
    if os.getpid() != {os.getpid()}: os.kill(os.getpid(), 9)
    yield hash(line), 1"""
    with pytest.raises(mrlab.MrlabError, match="ended unexpectedly"):
        mrlab.audit(write(body), TEXT)


def test_the_callers_random_numbers_are_left_alone(write):
    before = random.getstate()
    audit_case(write, "seeded by the record")
    assert random.getstate() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [({"args": "--top 3"}, "list of words"), ({"seed": "x"}, "whole number")],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(mrlab.MrlabError, match=message):
        mrlab.audit("topn", TEXT, **options)


def test_a_job_may_forbid_splits(write):
    whole_files = {"mapreduce.input.fileinputformat.split.minsize": 2**60}
    assert audit_case(write, "state|split|chapter", jobconf=whole_files)


def test_the_manual_lists_every_cause():
    manual = (Path(__file__).parents[2] / "docs/student/audit.md").read_text(encoding="utf-8")
    names = {cause.name for cause in vars(causes).values() if isinstance(cause, causes.Cause)}
    assert set(re.findall(r"^\| `([a-z-]+)` \|", manual, re.MULTILINE)) == names
    in_other_files = {"last-key", "no-input", "separator", "side-file"}
    assert {name.partition("|")[0] for name in WRONG} == names - in_other_files
