"""Files as people save them give the clean file's result, or a message that names the cause."""

import bz2
import gzip
import io
import zipfile

import pandas as pd
import pytest

import mrlab

CATS = [["cat", "2"], ["café", "1"]]
WEIGHT = "0.34657359027997264"
TWO_DOCUMENTS = [
    ["007", "dog", WEIGHT],
    ["007", "cat", "0.0"],
    ["010", "null", WEIGHT],
    ["010", "cat", "0.0"],
]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", "\ufeffcat café\r\n\r\ncat"),
        ("a.txt", "cat cafe\u0301\rcat\r"),
        ("a.txt.gz", gzip.compress("\ufeffcat café cat".encode(), mtime=0)),
        ("a.txt.BZ2", bz2.compress(b"cat\r\n") + bz2.compress("café cat".encode())),
        ("a.csv.bz2", bz2.compress("text\ncat café cat".encode())),
        ("a.txt", "cat ca\xadfé cat"),
        ("a.csv", "text\ncat, café\ncat\n"),
        ("a.csv", "My posts\n\ntext\ncat; café\ncat\n"),
        ("exported.xls", "cat\tcafé\tcat"),
        ("我的 book [1], #2.txt", "cat café cat"),
        ("_draft.txt", "cat café cat"),
        ("a.csv", 'post\n"cat, café"\ncat\n'),
    ],
)
def test_text(cli, name, data):
    assert cli("run", "wordcount", name, files={name: data}) == (0, CATS, "")


def test_a_folder_hides_what_hadoop_hides(cli):
    files = {"d/a": "cat café", "d/b": "cat", "d/c": "", "d/_SUCCESS": "x", "d/.saved/a": "x"}
    assert cli("run", "wordcount", "d", files=files) == (0, CATS, "")


def test_a_students_job_sees_every_line(job, tmp_path):
    (tmp_path / "a.csv").write_bytes(b"\xef\xbb\xbfid,x\r\n\r \x0c\rlast")
    result = mrlab.run(job("def mapper(self, _, line): yield 0, line"), tmp_path / "a.csv")
    assert [line for _, line in result.pairs] == ["id,x", "", " \x0c", "last"]


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(cli, encoding):
    words = ["run", "wordcount", "a.txt", "--language", "zh"]
    status, rows, message = cli(*words, files={"a.txt": "a\n周末 周末".encode(encoding)})
    assert (status, rows) == (1, [])
    assert "a.txt, line " in message
    assert "--encoding gb18030" in message
    assert cli(*words, "--encoding", encoding)[1] == [["周末", "2"], ["a", "1"]]


def test_a_stop_list_as_notepad_saves_it(cli):
    files = {"a.txt": "The cat is his; don’t go", "stop.txt": "\ufeffTHE \r\nis his\r\n\r\nDon't"}
    _, rows, _ = cli("run", "wordcount", "a.txt", "--stopwords", "stop.txt", files=files)
    assert rows == [["cat", "1"], ["go", "1"]]


@pytest.mark.parametrize(
    ("name", "data", "warning"),
    [
        ("d.txt", "007\tcat dog\n010\tcat null\n", ""),
        ("d.txt", " 007 \tcat dog\t\n \t\n\n010\tcat null", "d.txt: skipped 2 blank lines"),
        ("d.txt", "id\ttext\n007\tcat\tdog\n010\tcat null\n", ""),
        ("d.csv", '\ufeffid,text\r\n007,"cat,\r\ndog"\r\n010,cat null\r\n', ""),
        ("d.CSV", ",,\nid,text,\n007,cat dog,\n,,\n010,cat null,\n", "skipped 1 blank"),
        ("d.txt", "\ufeff007\tcat dog\n\ufeff010\tcat null\n", ""),
        ("d.csv", "\r\n \r\nid,text\r\n007,cat dog\r\n010,cat null\r\n", ""),
        ("d.csv", "id;text\n007;cat, dog\n010;cat null\n", ""),
        ("d.csv", "id\ttext\n007\tcat; dog,\n010\tcat null\n", ""),
        ("d.csv", "Text, ID\ncat dog,007\ncat null,010\n", ""),
        ("d.csv", "评论,编号\ncat dog,007\ncat null,010\n", ""),
        ("d.csv", ",id,by,text\n0,007,a,cat dog\n1,010,b,cat null\n", "columns '', 'by'"),
    ],
)
def test_documents(cli, name, data, warning):
    status, rows, message = cli("run", "tfidf", name, "--language", "en", files={name: data})
    assert (status, rows) == (0, TWO_DOCUMENTS)
    assert warning in message if warning else not message


def test_a_workbook_and_a_data_frame_keep_what_was_typed(cli):
    frame = pd.DataFrame({"id": ["007", "010"], "text": ["cat\tdog", "cat\nnull"]})
    frame.to_excel("d.xlsx", index=False)
    assert cli("run", "tfidf", "d.xlsx", "--language", "en") == (0, TWO_DOCUMENTS, "")
    table = mrlab.run("tfidf", mrlab.lines(frame), args=["--language", "en"]).to_frame()
    assert table.astype(str).to_numpy().tolist() == TWO_DOCUMENTS


def test_words_that_pandas_would_lose(cli):
    files = {"c.csv": "word,count\nnull,5\nnan,4\nNone,3\n"}
    rows = [["null", "5"], ["nan", "4"], ["None", "3"]]
    assert cli("run", "topn-counts", "c.csv", files=files) == (0, rows, "")


@pytest.mark.parametrize(
    ("exercise", "name", "data", "expected"),
    [
        ("topn-counts", "c.txt", "pet\tseen\ncat\t2\n", "c.txt, line 1: the count 'seen'"),
        ("topn-counts", "c.txt", "a\t1\ncat\t1,200\n", "line 2: the count '1,200'"),
        ("topn-counts", "c.csv", "cat,2\ndog,1\n", "line 1: ['cat', '2'] may be data"),
        ("tfidf", "d.txt", "1    cat\n", "line 1: no tab"),
        ("tfidf", "d.txt", "1\tcat\n\tdog\n", "line 2: there is no id"),
        (
            "tfidf",
            "d.txt",
            "p7\ta\np7\tb\n",
            "line 2: the id 'p7' is already used at d.txt, line 1",
        ),
        ("index", "d.txt", "ID\tsong\n1\t月亮\n", "line 1: 'ID' looks like a header"),
        ("index", "d.csv", "id,name,by\n1,月亮,x\n", "Among more columns, name the two"),
        ("index", "d.csv", "\n\nid,title\n,月亮\n", "line 4: there is no id"),
        ("index", "d.csv", 'id,title\n1,"a\n2,b\n', "line 2: a cell starts with a quote"),
        ("topn-counts", "c.txt", "a\t1.2E-03\n", "line 1: the count '1.2E-03'"),
        ("index", "d.csv", "id,title\n1,a,b\n", "line 2 has more cells than the header"),
        ("index", "d.csv", "id,title\n1,a\n,b\n", "line 3: there is no id"),
        ("index", "d.xlsx", "not a workbook", "Can't read d.xlsx"),
        ("wordcount", "a.txt", "a\nb\0", "a.txt, line 2: a NUL byte"),
        ("wordcount", "a.gz", "not gzip", "Can't read a.gz"),
        ("wordcount", "a.bz2", "not bzip2", "Can't read a.bz2"),
        ("wordcount", "a.bz2", bz2.compress(b"cat")[:-5], "Can't read a.bz2"),
        ("wordcount", "d/inner/a.txt", "cat", "holds the folder inner"),
        ("wordcount", "d/_SUCCESS", "", "holds no files"),
    ],
)
def test_bad_input_is_named(cli, exercise, name, data, expected):
    status, rows, message = cli("run", exercise, name.split("/")[0], files={name: data})
    assert (status, rows) == (1, [])
    assert expected in message


@pytest.mark.parametrize("inputs", ["the cat sat", "a " * 5000, pd.DataFrame({"a": [1]}), 5])
def test_text_given_as_a_path_points_to_lines(inputs):
    with pytest.raises(mrlab.MrlabError, match=r"mrlab\.lines"):
        mrlab.run("wordcount", inputs)


def test_a_table_of_text_says_what_it_left_out(cli):
    files = {"a.csv": "id,text\n1,cat café\n2,cat\n"}
    status, rows, message = cli("run", "wordcount", "a.csv", files=files)
    assert (status, rows) == (0, CATS)
    assert "left out the column 'id'" in message


@pytest.mark.parametrize("exercise", ["wordcount", "topn-counts"])
@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.txt.gz"])
def test_an_empty_file_has_no_rows(cli, exercise, name):
    assert cli("run", exercise, name, files={name: ""}) == (0, [], "")


def test_the_columns_of_counts_are_found_by_name(cli):
    files = {"c.csv": "id,count,word\n1,1,cafe\u0301\n2,2,cat\n"}
    assert cli("run", "topn-counts", "c.csv", files=files)[:2] == (0, CATS)


def test_a_workbook_is_read_from_its_first_sheet_with_cells(cli):
    with pd.ExcelWriter("c.xlsx") as workbook:
        pd.DataFrame().to_excel(workbook, sheet_name="Blank")
        counts = pd.DataFrame({"word": ["cat", "café"], "count": [2.0, 1.0]})
        counts.to_excel(workbook, sheet_name="Counts", index=False, startrow=1, startcol=1)
        pd.DataFrame({"note": ["x"]}).to_excel(workbook, sheet_name="Notes", index=False)
    warning = "Warning: c.xlsx: read the sheet 'Counts', and left out ['Notes'].\n"
    assert cli("run", "topn-counts", "c.xlsx") == (0, CATS, warning)


def test_a_spreadsheet_error_is_named(cli):
    pd.DataFrame({"word": ["a", "b"], "count": [1, "#DIV/0!"]}).to_excel("c.xlsx", index=False)
    status, _, message = cli("run", "topn-counts", "c.xlsx")
    assert status == 1
    assert "c.xlsx, line 3: a cell holds an error" in message


@pytest.mark.parametrize("end", ["\r", "\r\n", "\n\n \n"])
def test_word_lists_with_any_line_ends(cli, end):
    files = {"a.txt": "玩得很 月亮 周末", "d": f"得很 900000{end}云", "s": f"月亮{end}周末"}
    words = "run wordcount a.txt --language zh --user-dict d --stopwords s"
    assert cli(*words.split(), files=files) == (0, [["得很", "1"], ["玩", "1"]], "")


def zipped():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("a.txt"), "cat")
    return data.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1", "gb18030"])
@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("a.zip", zipped(), "a.zip is an archive. Unpack it"),
        ("a.tar.gz", gzip.compress(b"a.txt" + bytes(507), mtime=0), "a.tar.gz is an archive"),
        ("a.XLS", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "Save it as .xlsx or .csv"),
        ("a.xlsx", zipped(), "only the recipes read"),
        ("a.docx", zipped(), "Save it as a .txt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_encoding_is_advised_for_what_is_not_text(cli, job, name, data, advice, encoding):
    path = job("def mapper(self, _, line): yield line, 1")
    status, _, message = cli("run", path, name, "--encoding", encoding, files={name: data})
    assert status == 1
    assert advice in message
    assert "encoding" not in message


@pytest.mark.parametrize(
    ("right", "tried", "same"),
    [
        ("cp1252", "UTF8", "utf-8"),
        ("cp1252", "GB18030", "gb18030"),
        ("utf-8", "utf16", "utf-16"),
        ("utf-16", "windows-1252", "cp1252"),
    ],
)
def test_the_advice_names_the_right_encoding_and_not_the_one_tried(cli, right, tried, same):
    files = {"a.txt": "cat café cat".encode(right)}
    status, _, message = cli("run", "wordcount", "a.txt", "--encoding", tried, files=files)
    assert status == 1
    assert f"--encoding {right}" in message
    assert f"--encoding {same}" not in message
    assert cli("run", "wordcount", "a.txt", "--encoding", right) == (0, CATS, "")


def test_an_encoding_among_a_jobs_options_is_shown_its_place():
    with pytest.raises(mrlab.MrlabError, match='write encoding="..." beside them'):
        mrlab.run("topn", mrlab.lines("a"), args=["--top", 1, "--encoding", "gbk"])


LINES_OF_EACH_TASK = """
    def mapper_init(self): self.lines = 0
    def mapper(self, _, line): self.lines += 1
    def mapper_final(self): yield self.lines, os.environ["mapreduce_map_input_length"]
"""
SIX_LINES = b"a line\n" * 6
PACKED = {
    "a.gz": gzip.compress(SIX_LINES, mtime=0),
    "a.bz2": bz2.compress(SIX_LINES),
    "empty.gz": gzip.compress(b"", mtime=0),
    "long.txt": SIX_LINES * 5,
}


@pytest.fixture
def packed(tmp_path):
    (tmp_path / "packed").mkdir()
    for name, data in PACKED.items():
        (tmp_path / "packed" / name).write_bytes(data)
    return tmp_path / "packed"


@pytest.mark.parametrize(("name", "lines"), [("a.gz", [6]), ("a.bz2", [4, 2]), ("empty.gz", [0])])
def test_only_a_gz_goes_whole_to_one_task(job, packed, name, lines):
    result = mrlab.run(job(LINES_OF_EACH_TASK), packed / name)
    assert [count for count, _ in result.pairs] == lines


@pytest.mark.hadoop
def test_hadoop_splits_packed_and_plain_files_alike(job, packed, cluster):
    path = job(LINES_OF_EACH_TASK)
    here, there = (mrlab.run(path, packed, engine=engine) for engine in ("sim", "hadoop"))
    assert len(here.parts) == 5
    assert here.parts == there.parts
