"""A line that may be no row of data is left out as a header, or stops the run."""

import pytest

import mrlab

HALF = "0.34657359027997264"
POSTS = [["1", "cat", HALF], ["1", "sat", "0.0"], ["2", "dog", HALF], ["2", "sat", "0.0"]]


def weights(cli, text):
    return cli("run", "tfidf", "d.txt", "--language", "en", files={"d.txt": text})


def counts(cli, text):
    return cli("run", "topn-counts", "c.txt", files={"c.txt": text})


@pytest.mark.parametrize("header", ["id\ttext", "\ufeffID \tTitle\r", "编号\t内容"])
def test_a_header_is_no_document(cli, header):
    assert weights(cli, f"{header}\n1\tcat sat\n2\tdog sat\n") == (0, POSTS, "")


def test_joined_files_may_each_have_had_a_header(cli):
    assert weights(cli, "id\ttext\n1\tcat sat\nid\ttext\n2\tdog sat\n")[:2] == (0, POSTS)
    assert counts(cli, "word\tcount\na\t1\nword\tcount\na\t2\n")[:2] == (0, [["a", "3"]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("post\tbody\n101\tcats and dogs\n102\tdogs and birds\n", "'post' looks like a header"),
        ("word\tcount\ncat\t3\n", "line 1: 'word' looks like a header"),
        ("key\twords\n1\tcat\n", "line 1: 'key' looks like a header"),
        ("user\treview\nann\tcat\nbob\tdog\n", "line 1: 'user' looks like a header"),
        ("text\tid\ncat\tann\ndog\tbob\n", "line 1: 'text' looks like a header"),
        ("1\tcat\t5\n2\tdog\t4\n", "line 1 holds more than one tab"),
        ("cat\t1\ndog\t2\n", "every text is a number"),
        ("the cat sat\tann\nthe dog sat\tbob\n", "the ids look like texts"),
    ],
)
def test_a_doubt_stops_the_run_until_a_header_settles_it(cli, text, cause):
    status, rows, message = weights(cli, text)
    assert (status, rows) == (1, [])
    assert cause in message
    assert "add the header id<TAB>text" in message
    status, rows, message = weights(cli, f"id\ttext\n{text}")
    assert (status, message) == (0, "")
    assert {row[0] for row in rows} == {line.split("\t")[0] for line in text.splitlines()}


def test_each_file_may_have_a_suspected_header(cli):
    files = {"a.txt": "1\tcat\n", "b.txt": "key\twords\n2\tdog\n"}
    status, _, message = cli("run", "tfidf", "a.txt", "b.txt", "--language", "en", files=files)
    assert status == 1
    assert "b.txt, line 1: 'key' looks like a header" in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("My posts\t\n1\tcat\n", "line 1: 'My posts' has no text"),
        ("Posts\t\nann\tcat\n", "line 1: 'Posts' has no text"),
        ("id\ttext\n1\tcat\nSaved in May\t\n", "line 3: 'Saved in May' has no text"),
        ("1\tcat\nid\ttext\n2\tdog\n", "line 2: 'id' looks like a header"),
    ],
)
def test_a_note_is_not_counted_as_a_document(cli, text, cause):
    status, _, message = weights(cli, text)
    assert status == 1
    assert cause in message


@pytest.mark.parametrize("text", ["1\tcat sat\n2\t\n", "none\t-\n1\tcat sat\n"])
def test_an_empty_document_counts(cli, text):
    rows = [["1", "cat", HALF], ["1", "sat", HALF]]
    assert weights(cli, f"id\ttext\n{text}")[:2] == (0, rows)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a\t2\nb\t3\nTotal\t5\n", 3),
        ("word\tcount\na\t2\nb\t3\n\n合计：\t5.0\n", 5),
        ("TOTAL\t5\na\t2\nb\t3\n", 1),
    ],
)
def test_a_total_is_not_counted_as_a_word(cli, text, line):
    status, _, message = counts(cli, text)
    assert status == 1
    assert f"c.txt, line {line}" in message
    assert "looks like a total" in message


@pytest.mark.parametrize("text", ["a\t2\ntotal\t5\nb\t3\n", "a\t1\nb\t3\ntotal\t5\n"])
def test_total_may_be_a_word(cli, text):
    status, rows, message = counts(cli, text)
    assert (status, rows[0], message) == (0, ["total", "5"], "")


def test_a_jobs_result_has_no_total(job):
    path = job("def mapper(self, _, line): yield line, 2 if line == 'total' else 1")
    result = mrlab.run(path, mrlab.lines("a\nb\ntotal"))
    assert mrlab.run("topn-counts", result).pairs == [("total", 2), ("a", 1), ("b", 1)]


def test_a_jobs_saved_output_is_read_without_its_json(cli):
    assert counts(cli, '"\\u6708"\t3\n"a\\"b"\t2\n') == (0, [["月", "3"], ['a"b', "2"]], "")
    assert weights(cli, '"1"\t"cat\\nsat"\n"2"\t"dog sat"\n') == (0, POSTS, "")
    assert counts(cli, '"a"\t3\nb\t2\n') == (0, [['"a"', "3"], ["b", "2"]], "")


def test_the_audit_takes_a_file_whose_header_settled_a_doubt():
    lines = mrlab.lines("id\ttext\n1\tcat\tsat\n2\tdog\n")
    assert mrlab.audit("tfidf", lines, args=["--language", "en"]).findings == []
