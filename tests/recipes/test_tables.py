"""A table as a spreadsheet or a person saves it gives the clean table's rows."""

import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrlab
from mrlab.recipes.sheets import read_cells

FRUIT = [["plum", "12"], ["pear", "7"]]
HALF = "0.34657359027997264"
POSTS = [["ann", "cat", HALF], ["ann", "sat", "0.0"], ["bob", "dog", HALF], ["bob", "sat", "0.0"]]


def counts(cli, data, name="c.csv"):
    return cli("run", "topn-counts", name, files={name: data})


def weights(cli, data):
    return cli("run", "tfidf", "d.csv", "--language", "en", files={"d.csv": data})


@pytest.mark.parametrize(
    "data",
    [
        "word,count\npear,7.0\nplum,1.2E+01\n",
        "word,count\npear,７\nplum,１２\n",
        "word;count\npear;7,00\nplum;1,2e1\n",
        "sep=;\nword;count\npear;7\nplum;12\n",
        '\ufeff"sep=|"\r\nword|count\r\npear|7\r\nplum|12\r\n',
        "sep=,,\nword,count\npear,7\nplum,12\n",
        "Word counts for week 3\n\nword,count\npear,7\nplum,12\n",
        "Counts, week 3;\nby Ann;\nword;count\npear;7\nplum;12\n",
        "Counts, week 3\nword;count\npear;7\nplum;12\n",
        "Week 3,,\n,,\n,fruit,count\n,pear,7\n,plum,12\n",
        "count,fruit\n7,pear\n12,plum\n",
        "text,count\npear,7\nplum,12\n",
        "fruit,sold\npear,7\nplum,12\n",
        "word,count_2023\npear,7\nplum,12\n",
        ",count\npear,7\nplum,12\n",
        'word, count\n"pear", "7"\nplum,12,\n',
    ],
)
def test_counts(cli, data):
    assert counts(cli, data) == (0, FRUIT, "")


def test_a_text_file_of_counts_may_come_from_a_spreadsheet(cli):
    assert counts(cli, "pear\t7.0\nplum\t1.2E+01\n", "c.txt") == (0, FRUIT, "")


def test_a_long_count_keeps_every_digit(cli):
    digits = "1234567890" * 4
    assert counts(cli, f"word,count\na,{digits}.0")[1] == [["a", digits]]


@pytest.mark.parametrize(
    ("count", "cause"),
    [
        *[(each, "may separate thousands") for each in ["1.000", "12,000", "1 200", "1.200.000"]],
        *[(each, "not a whole number") for each in ["7.5", "1E-1", "inf", "1E9999999", "10²", ""]],
    ],
)
def test_a_doubtful_count_is_refused(cli, count, cause):
    status, _, message = counts(cli, f"sep=;\nMy counts\nword;count\npear;{count}\n")
    assert status == 1
    assert f"c.csv, line 4: the count {count!r}" in message
    assert cause in message


@pytest.mark.parametrize("notes", ["Teacher,Ann\n", "Week,3\n\n"])
def test_notes_above_the_header_are_reported(cli, notes):
    status, rows, message = counts(cli, f"{notes}word,count\npear,7\nplum,12\n")
    assert (status, rows) == (0, FRUIT)
    assert "is the header. All above it was left out." in message


def test_a_row_of_data_above_the_header_is_not_dropped(cli):
    status, _, message = counts(cli, "fig,3\nword,count\npear,7\nplum,12\n")
    assert status == 1
    assert "line 2 is the header, but the row above it looks like data" in message


@pytest.mark.parametrize(
    ("recipe", "data"),
    [
        ("topn-counts", "word,30\ncat,3\ndog,4\n"),
        ("topn-counts", "count,30\ncat,3\n"),
        ("topn-counts", "词,３０\n猫,3\n"),
        ("topn-counts", "word;1 200\ncat;3\n"),
        ("topn-counts", "cat,2\ndog,1\n"),
        ("tfidf", "p1,text\np2,cat\n"),
        ("tfidf", "ann,cat sat\nbob,dog sat\n"),
        ("index", "1,title\n2,月亮\n"),
        ("wordcount", "1,text\n2,cat\n"),
        ("wordcount", "cat sat\ndog sat\n"),
        ("wordcount", "dog,eel\ncat,owl\n"),
    ],
)
def test_a_first_row_that_may_be_data_is_not_dropped_as_a_header(cli, recipe, data):
    status, rows, message = cli("run", recipe, "c.csv", files={"c.csv": data})
    assert (status, rows) == (1, [])
    assert "c.csv, line 1" in message
    assert "add a header above it" in message


def test_the_word_word_is_counted_below_a_header(cli):
    expected = [["word", "30"], ["dog", "4"], ["cat", "3"]]
    assert counts(cli, "word,count\nword,30\ncat,3\ndog,4\n") == (0, expected, "")


@pytest.mark.parametrize("header", ["id,said,stars", "name,city,job"])
def test_words_are_not_counted_in_columns_that_no_name_asks_for(cli, header):
    status, _, message = cli("run", "wordcount", "a.csv", files={"a.csv": f"{header}\n1,cat,5\n"})
    assert status == 1
    assert "Give the name text to each column to read" in message


@pytest.mark.parametrize(
    "data",
    [
        "id,said\n1,cat\n2,cat\n",
        "id,review,stars\n1,cat,5\n2,cat,4\n",
        "text,stars,text\ncat,5,cat\n",
        "text\ncat\ncat\n",
    ],
)
def test_the_columns_of_text(cli, data):
    assert cli("run", "wordcount", "a.csv", files={"a.csv": data})[:2] == (0, [["cat", "2"]])


def test_a_second_sheet_of_data_is_not_left_out(cli):
    with pd.ExcelWriter("c.xlsx") as workbook:
        for name in ("May", "June"):
            fruit = pd.DataFrame(FRUIT, columns=["word", "count"])
            fruit.to_excel(workbook, sheet_name=name, index=False)
    status, _, message = cli("run", "topn-counts", "c.xlsx")
    assert status == 1
    assert "any of the sheets ['May', 'June'] may hold the table" in message


def test_a_workbook_with_a_title(cli):
    rows = [["Week 3", None], [None, None], ["word", "count"], ["pear", 7.0], ["plum", "1.2E+01"]]
    pd.DataFrame(rows).to_excel("c.xlsx", header=False, index=False)
    assert cli("run", "topn-counts", "c.xlsx") == (0, FRUIT, "")


def test_a_workbook_with_a_cover_page(cli):
    with pd.ExcelWriter("c.xlsx") as workbook:
        pd.DataFrame({"Week 3": ["#DIV/0!"]}).to_excel(workbook, sheet_name="Cover", index=False)
        fruit = pd.DataFrame(FRUIT, columns=["word", "count"])
        fruit.to_excel(workbook, sheet_name="Fruit", index=False)
    warning = "Warning: c.xlsx: read the sheet 'Fruit', and left out ['Cover'].\n"
    assert cli("run", "topn-counts", "c.xlsx") == (0, FRUIT, warning)


def test_a_table_that_goes_on_in_another_sheet_is_not_cut_short(cli):
    with pd.ExcelWriter("c.xlsx") as workbook:
        for name, rows in {"First": [["word", "count"], *FRUIT], "More": [["fig", 3]]}.items():
            pd.DataFrame(rows).to_excel(workbook, sheet_name=name, header=False, index=False)
    status, _, message = cli("run", "topn-counts", "c.xlsx")
    assert status == 1 and "['First', 'More'] may hold the table" in message


def test_a_workbooks_escapes_are_not_words(cli):
    texts = ["cat_x000D_\nsat", "dog_x0009_sat_xD83D__xDE00__xD83D_"]
    pd.DataFrame({"id": ["ann", "bob"], "text": texts}).to_excel("d.xlsx", index=False)
    assert cli("run", "tfidf", "d.xlsx", "--language", "en") == (0, POSTS, "")


@pytest.mark.parametrize(
    "header", ["text,user", "内容,作者", "Text,Title", "said,id", "review,user"]
)
def test_the_text_may_come_first(cli, header):
    assert weights(cli, f"{header}\ncat sat,ann\ndog sat,bob\n") == (0, POSTS, "")


def test_a_title_is_the_text_of_the_index_and_may_be_the_id_of_tfidf(cli):
    assert weights(cli, "title,lyrics\nann,cat sat\nbob,dog sat\n")[1] == POSTS
    _, rows, message = cli("run", "index", "s.csv", files={"s.csv": "title,singer\n月亮,ann\n"})
    assert (rows[0][:3], message) == (["月亮", "ann", "月亮"], "")


@pytest.mark.parametrize("header", ["said,user", "word,count"])
def test_the_order_of_columns_with_other_names_is_not_guessed(cli, header):
    status, _, message = weights(cli, f"{header}\ncat sat,ann\ndog sat,bob\n")
    assert status == 1
    assert "If it is the header, give the columns those names" in message


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('1,"cat sat\n2,dog sat\n3,owl "flew\n4,bee\n', "line 2: a cell starts with a quote"),
        ('1,cat\n2,"dog\n3,"owl, bee"\n', "line 3: a cell starts with a quote"),
        ('1,cat\n2,"dog', "line 3: a cell starts with a quote"),
        ('1,"cat sat\n2,dog sat\n3,owl"\n', "line 2: a quote opens a cell that goes on to line 4"),
        ('1, "cat\n2, dog"\n', "line 2: a quote opens a cell that goes on to line 3"),
        ('"1,cat\n2,dog"\n3,owl\n', "line 2: a quote opens a cell that goes on to line 3"),
    ],
)
def test_a_stray_quote_merges_no_rows(cli, body, expected):
    status, _, message = weights(cli, f"id,text\n{body}")
    assert status == 1
    assert expected in message


@pytest.mark.parametrize(
    "text", ['"cat" sat', 'cat "sat', '"cat\n\n""sat"", ..."', '"cat\nsat" ', '"cat\nsat\n"']
)
def test_quotes_that_merge_nothing(cli, text):
    assert weights(cli, f"id,text\nann,{text}\nbob,dog sat\n") == (0, POSTS, "")


def test_a_cell_may_hold_a_book(cli):
    data = "text\n" + "a " * 100_000
    assert cli("run", "topn", "a.csv", files={"a.csv": data}) == (0, [["a", "100000"]], "")


# A cell whose later lines hold a separator may be merged rows, and is refused.
cells = st.text('a ,;\t"', max_size=8)
last_cells = st.builds(str.__add__, cells, st.text('a "\n', max_size=6))


@given(st.lists(st.tuples(cells, last_cells)), st.sampled_from(",;\t"))
def test_whatever_the_csv_module_writes_is_read_back(tmp_path, body, separator):
    rows = [["id", "text"], *body]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    (tmp_path / "a.csv").write_bytes(text.getvalue().encode())
    assert read_cells(tmp_path / "a.csv", "utf-8") == [[c.strip() for c in row] for row in rows]


def test_a_result_of_whole_floats_is_counts(job):
    halves = mrlab.run(job("def mapper(self, _, line): yield line, 4 / 2"), mrlab.lines("a"))
    assert mrlab.run("topn-counts", halves).parts == {"part-00000": b"a\t2\n"}
