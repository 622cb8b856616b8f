import subprocess
import sys
from collections import Counter
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrlab
import reference
from mrlab.jobs.tfidf_counts import term_part
from mrlab.recipes import JOBS
from mrlab.simulator.partition import hash_partitioner

letters = [*"abAB1éİ_'’ -\t\"\\가", "e\u0301"]
english_text = st.lists(st.sampled_from(letters), max_size=30).map("".join)
tokens = ["月亮", "周末", "开心", "我们", "的", "爱", "，", "Hi", "hi", "3.5%", '"', "\\", ":", " "]
chinese_text = st.lists(st.sampled_from(tokens), max_size=8).map("".join)
ids = st.text('d_12"\\:,文', min_size=1, max_size=4)
schedules = st.fixed_dictionaries(
    {"mapreduce.job.maps": st.integers(1, 4), "mapreduce.job.reduces": st.integers(1, 3)}
)


def rows(*args, **options):
    return list(mrlab.run(*args, **options).to_frame().itertuples(index=False, name=None))


def as_lines(pairs):
    return mrlab.lines(f"{key}\t{value}" for key, value in pairs)


def as_documents(texts):
    """With a header, any id goes with any text. The hyphen stands for no text."""
    return as_lines(
        [("id", "text"), *((name, text.strip() or "-") for name, text in texts.items())]
    )


@given(st.lists(english_text), st.sets(st.sampled_from(["a", "B", "ab", "a’b"])), schedules)
def test_wordcount_agrees_with_counter(lines, stop, jobconf):
    dropped = set(reference.english(" ".join(stop)))
    words = [word for word in reference.english("\n".join(lines)) if word not in dropped]
    options = {"args": ["--stopwords", "stop"], "files": {"stop": " ".join(stop).encode()}}
    got = rows("wordcount", mrlab.lines(lines), jobconf=jobconf, **options)
    assert got == reference.ranked(words)


@given(st.lists(chinese_text), st.integers(0, 6), st.integers(1, 3), schedules)
def test_topn_agrees_with_counter(lines, top, length, jobconf):
    words = [word for word in reference.chinese("\n".join(lines)) if len(word) >= length]
    args = ["--language", "zh", "--top", top, "--min-length", length]
    got = rows("topn", mrlab.lines(lines), args=args, jobconf=jobconf)
    assert got == reference.ranked(words, top)


@given(st.lists(st.tuples(ids, st.integers(-2, 5))), st.integers(0, 4), schedules)
def test_topn_counts_agrees_with_counter(counts, top, jobconf):
    totals = Counter()
    for word, count in counts:
        totals[word] += count
    got = rows("topn-counts", as_lines(counts), args=["--top", top], jobconf=jobconf)
    assert got == reference.ranked(totals, top)


@given(st.dictionaries(ids, chinese_text.map(lambda text: text.strip() or "-")), schedules)
def test_index_agrees_with_extract_tags(titles, jobconf):
    assert rows("index", as_documents(titles), jobconf=jobconf) == reference.index(titles)


@given(st.dictionaries(ids, chinese_text), schedules)
def test_tfidf_agrees_with_the_formula(texts, jobconf):
    got = rows("tfidf", as_documents(texts), jobconf=jobconf)
    assert got == reference.tfidf(texts, reference.chinese)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("My sister—“Don’t!”\tsaid_she", ["don't", "my", "said", "she", "sister"]),
        ("cafe\u0301 CAFÉ", ["café"]),
        ("'tis the dogs' 2nd", ["2nd", "dogs", "the", "tis"]),
        ("오늘 아침, 오늘!", ["오늘", "아침"]),
    ],
)
def test_what_an_english_word_is(text, words):
    assert [word for word, _ in rows("wordcount", mrlab.lines(text))] == words


def test_counts_sort_as_numbers():
    text = "a " + "b " * 10 + "c " * 100 + "d " * 2
    assert mrlab.run("wordcount", mrlab.lines(text)).parts == {
        "part-00000": b"c\t100\nb\t10\nd\t2\na\t1\n"
    }


def test_topn_loses_no_tie():
    text = "悟空 八戒 唐僧 " * 5 + "沙僧 " * 2
    got = rows("topn", mrlab.lines(text), args=["--language", "zh"])
    assert got == [("八戒", 5), ("唐僧", 5), ("悟空", 5), ("沙僧", 2)]


def test_topn_counts_adds_before_it_prunes():
    books = [mrlab.lines("x\t3\na\t4"), mrlab.lines("x\t3\nb\t4")]
    assert rows("topn-counts", books, args=["--top", 1]) == [("x", 6)]


def test_topn_counts_prunes_in_each_mapper():
    result = mrlab.run("topn-counts", as_lines((f"w{n}", n * 10**8) for n in range(31)))
    assert result.pairs[0] == ("w30", 3_000_000_000)
    assert result.counters["Map-Reduce Framework"]["Reduce input records"] == 2 * 10


def test_topn_counts_reads_a_students_json_result(job):
    counts = mrlab.run(job("def mapper(self, _, line): yield line, 1"), mrlab.lines("月\n月\nb"))
    assert rows("topn-counts", counts) == [("月", 2), ("b", 1)]


def test_index_weights_and_lost_titles(capsys):
    result = mrlab.run(
        "index", mrlab.lines(["1\t月亮之上", "2\t月亮", "3\t爱", "4\t月亮代表我的心"])
    )
    postings = dict(result.pairs)
    assert [(name, round(weight, 3)) for name, _, weight in postings["月亮"]] == [
        ("2", 7.587),
        ("1", 3.794),
    ]
    assert "月亮代表" in postings
    assert list(result.parts) == ["part-00000", "part-00001"]
    assert "Reduce input records" not in result.steps[0].counters["Map-Reduce Framework"]
    assert "1 title has no token, so no search can find it: '爱'" in capsys.readouterr().err


def test_tfidf_gives_the_published_weights():
    held_by = {"a": 33, "b": 118, "c": 311}
    texts = [" ".join(word for word in held_by if n < held_by[word]) for n in range(1065)]
    texts[0] += " x" * 10
    result = mrlab.run("tfidf", as_lines(enumerate(texts)), args=["--language", "en"])
    weights = dict(result.pairs)["0"]
    assert [weights[word] for word in held_by] == [
        0.2672478858982343,
        0.16923426566752778,
        0.0946874743049455,
    ]


def test_tfidf_routes_its_three_kinds_of_record():
    texts = mrlab.lines(["d_1\tencounter cat cat", "d_2\tcounter cat", "d_3\t"])
    parts = mrlab.run("tfidf", texts, args=["--language", "en"]).steps[0].parts
    assert sorted((parts["part-00000"] + parts["part-00001"]).splitlines()) == [
        b'["cat", "d_1"]\t[2, 3]',
        b'["cat", "d_2"]\t[1, 2]',
        b'["counter", "d_2"]\t[1, 2]',
        b'["encounter", "d_1"]\t[1, 3]',
    ]
    assert parts["part-00002"] == b'"cat"\t2\n"counter"\t1\n"encounter"\t1\n'
    assert parts["part-00003"] == b'"documents"\t3\n'


@given(st.text(), st.text())
def test_term_records_are_spread_by_hadoops_hash(word, name):
    assert term_part(word, name) == hash_partitioner(f"{word}_{name}".encode()) % 2


def test_the_tfidf_job_alone_notices_a_repeated_id():
    with pytest.raises(mrlab.MrlabError, match="two documents have the id 'p7'"):
        mrlab.run(JOBS / "tfidf_counts.py", mrlab.lines("p7\ta\np7\tb"), args=["--language", "en"])


@pytest.mark.parametrize("entry", ["得很", "\ufeff得很\t900000\r\n", "玩得 0\n得很 900000 d"])
def test_a_user_dictionary_lasts_for_one_run(entry):
    def words(*args, **options):
        text = mrlab.lines("玩得很")
        return {w for w, _ in rows("wordcount", text, args=["--language", "zh", *args], **options)}

    assert words("--user-dict", "d", files={"d": entry.encode()}) == {"玩", "得很"}
    assert words() == {"玩得", "很"}


@pytest.mark.parametrize(
    ("name", "corpus", "args"),
    [
        ("wordcount", "tiny-zh", ["--language", "zh"]),
        ("topn", "tiny-zh", ["--language", "zh"]),
        ("index", "songs", []),
        ("tfidf", "posts", []),
    ],
)
def test_chinese_is_readable_in_every_part_file(name, corpus, args):
    for step in mrlab.run(name, mrlab.corpus(corpus), args=args).steps:
        text = b"".join(step.parts.values()).decode()
        assert "月亮" in text
        assert "\\u" not in text


@pytest.mark.parametrize(
    ("file", "name", "corpus"),
    [("wordcount.py", "wordcount", "tiny"), ("inverted_index.py", "index", "songs")],
)
def test_a_job_file_runs_with_mrjob_alone(file, name, corpus):
    command = [sys.executable, JOBS / file, "-q", mrlab.corpus(corpus)]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    parts = mrlab.run(name, mrlab.corpus(corpus)).parts
    assert sorted(lines) == sorted(b"".join(parts.values()).splitlines())


def test_the_course_corpora_agree_with_the_references():
    songs, posts = mrlab.corpus("songs"), mrlab.corpus("posts")
    assert rows("index", songs) == reference.index(reference.read_documents(songs))
    assert rows("tfidf", posts) == reference.tfidf(
        reference.read_documents(posts), reference.chinese
    )


@pytest.mark.slow
def test_shakespeare_agrees_with_the_references():
    plays, stop = mrlab.corpus("shakespeare"), mrlab.corpus("stopwords-en")
    words = reference.english("".join(play.read_text("utf-8") for play in plays.iterdir()))
    dropped = set(stop.read_text("utf-8").split())
    expected = reference.ranked(word for word in words if word not in dropped)
    counts = mrlab.run("wordcount", plays, args=["--stopwords", stop])
    assert counts.pairs == expected
    assert rows("topn-counts", counts, args=["--top", 500]) == expected[:500]


@pytest.mark.slow
def test_sanguo_agrees_with_the_references():
    novel, path = mrlab.corpus("sanguo"), mrlab.corpus("sanguo-chapters")
    chapters, cut = reference.read_documents(path), cache(reference.chinese)  # jieba is slow
    expected = reference.ranked([word for text in chapters.values() for word in cut(text)], 50)
    assert rows("topn", novel, args=["--language", "zh"]) == expected
    assert rows("tfidf", path) == reference.tfidf(chapters, cut)
    headings = {name: text[:24].strip() for name, text in chapters.items()}
    assert rows("index", as_lines(headings.items())) == reference.index(headings)


@pytest.mark.slow
def test_xiyouji_top_five(xiyouji):
    args = ["--language", "zh", "--min-length", 2, "--top", 5]
    assert rows("topn", xiyouji, args=args, encoding="gb18030") == [
        ("行者", 4078),
        ("八戒", 1677),
        ("师父", 1604),
        ("三藏", 1324),
        ("一个", 1089),
    ]
