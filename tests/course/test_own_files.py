"""The cells under "Your own file", with the path changed to files such as students bring."""

import ast
import re
import sys
from math import dist
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import mrlab
from mrlab.course.editions import read_lab
from mrlab.course.execution import engine_of
from mrlab.exercises.catalogue import public_labs
from mrlab.notebook import magics
from sections import sections

LABS = {lab.number: lab for lab in public_labs()}
# The names that the section takes from the cells above it.
NEEDS = {
    "00": "stop_list",
    "01": "CountAndCombine",
    "02": "LineCount command",
    "03": "stop_list",
    "05": "names people",
    "07": "load search",
    "10": "BuildIndex words scores best saturating",
    "12": "Sessions",
    "13": "Shares row",
    "14": "records start PageRank page_rank ranks",
    "15": "KMeans unchanged cluster",
    "16": "Count tasks",
    "17": "Entry Words WordCount quick",
    "18": "plan merge",
}
# An encoding, and how the lines are saved.
FORMS = {
    "BOM and CRLF": ("utf-8-sig", lambda text: text.replace("\n", "\r\n")),
    "GBK with no last line end": ("gb18030", lambda text: text.rstrip("\n")),
    "UTF-16 with blank lines": ("utf-16", lambda text: text.replace("\n", "\r\n\r\n")),
}
each_form = pytest.mark.parametrize("form", FORMS)


def cells_of(number):
    """The lab's code above the section, with its solutions, and the section's own cells."""
    above, own, title = [], [], None
    for cell, answer in read_lab(LABS[number].source):
        title = [title, *(section.title for section in sections([cell]))][-1]
        if cell.cell_type == "code" and title == "Your own file":
            own.append(cell)
        elif cell.cell_type == "code" and not own:
            above.append(answer.solution if answer else cell.source)
    return above, own


def definitions(source, names):
    """A cell's imports and its definitions of these names, without its slow experiments."""
    if source.startswith("%%"):
        is_needed = names & set(re.findall(r"(?:class|^def) (\w+)", source, re.M))
        if not (is_needed and source.startswith("%%pyspark")):
            return source if is_needed else ""
        source = source.removeprefix("%%pyspark")  # a definition needs no Spark
    wanted = re.compile(rf"(import|from) |(def )?({'|'.join(names)})( = |\.write_|\(.*\):\n)")
    return "\n".join(filter(wanted.match, map(ast.unparse, ast.parse(source).body)))


class Student:
    """Runs a section in IPython, in this process, so that a test can read its variables."""

    def __init__(self, shell):
        self.shell = shell

    def __getattr__(self, name):
        return self.shell.user_ns[name]

    def run(self, source):
        done = self.shell.run_cell(source)
        done.raise_error()
        return done.result

    def prepare(self, number):
        above, own = cells_of(number)
        names = set(NEEDS.get(number, "").split())
        for source in above:
            self.run(definitions(source, names))
        return own

    def tries(self, number, form="BOM and CRLF", suffix=".txt", java=False, **files):
        """Save each text, and put its name in the line `my_file = ...`. Gives what cells show."""
        encoding, saved = FORMS[form]
        changes = {}
        for variable, text in files.items():
            path = Path(f"我的 [{variable}]{suffix}")
            path.write_bytes(saved(text).encode(encoding))
            changes[rf"(?m)^{variable} = .*"] = f'{variable} = "{path}"'
        if encoding != "utf-8-sig":
            in_a_read = r'(\bmy_(?:file|lookup)\b.*encoding=|"encoding": )"utf-8(?:-sig)?"'
            changes[in_a_read] = rf'\1"{encoding}"'
        sources = [cell.source for cell in self.prepare(number) if java or not engine_of(cell)]
        for old, new in changes.items():
            assert any(re.search(old, source) for source in sources)
            sources = [re.sub(old, new, source) for source in sources]
        return [self.run(source) for source in sources]


@pytest.fixture
def student(tmp_path, monkeypatch):
    (folder := tmp_path / "我的 labs").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    magics.register()
    yield Student(shell)
    InteractiveShell.clear_instance()
    plt.close("all")


@pytest.mark.parametrize("number", LABS)
def test_each_lab_has_real_cells_with_one_path_to_change(number):
    _, own = cells_of(number)
    assert len(re.findall(r"(?m)^my_file = ", "\n".join(cell.source for cell in own))) == 1


BOOK = "The owl saw the moon.\nThe owl slept, 月亮\n" * 3
NOVEL = "孔明看月亮，月亮很圆。\n孔明曰：月亮！\n"
VISIT = '10.0.0.1 - - [01/Mar/2024:{} +0800] "GET /月亮 HTTP/1.1" 200 5 "-" "Mozilla/5.0 (X11)"\n'
# For each lab that reads text: a file, an expression, and its right value.
TEXTS = {
    "00": (BOOK, "mine.pairs[0], 'the' in dict(mine.pairs)", (("owl", 6), False)),
    "01": (BOOK, "dict(mine.pairs)['the'], dict(mine.pairs)['月亮']", (9, 3)),
    "03": ("Exit the owl, owl, 月亮\n", "Path('lab03-counts.csv').read_text('utf-8-sig').split()",
           ["word,count", "owl,2", "月亮,1"]),
    "04": (NOVEL, "mine.pairs[:2]", [("月亮", 3), ("孔明", 2)]),
    "05": (NOVEL, "mine.pairs[:2]", [("月亮", 3), ("孔明", 2)]),
    "06": ("茶\t5\nrice\t7\n茶\t4\n", "mine.pairs", [("茶", 9), ("rice", 7)]),
    "07": ("007\t月亮之上\n008\t大海\n", "search(load(mine), '月亮')", [("007", "月亮之上")]),
    "09": ("a\t喜欢月亮\nb\t喜欢大海\n", "list(my_keywords.query('weight > 0').word)",
           ["月亮", "大海"]),
    "10": ("将军\t看月亮\n大海\n天下的将军\n", "[my_texts[n] for n, _ in best(my_scores, 5)]",
           ["天下的将军", "将军\t看月亮"]),
    "12": ("".join(map(VISIT.format, ["11:00:00", "09:00:00", "09:30:00"])), "mine.pairs",
           [("10.0.0.1", 2), ("10.0.0.1", 1)]),
    "13": (BOOK, "row(mine, 'the')", {"moon": 1 / 3, "owl": 2 / 3}),
    "17": ("月亮，大海。\n", "my_words.data.decode().split()", ["月亮", "大海"]),
}  # fmt: skip


@each_form
@pytest.mark.parametrize("number", TEXTS)
def test_a_text_file(student, number, form):
    text, expression, right = TEXTS[number]
    student.tries(number, form, my_file=text)
    assert student.run(expression) == right


@each_form
def test_lab_02_makes_a_copy_that_hadoop_can_read(student, form):
    student.tries("02", form, my_file="月亮\n")
    lines = ["月亮", ""] if "blank lines" in form else ["月亮"]
    assert Path("lab02-copy.txt").read_text(encoding="utf-8").splitlines() == lines
    assert student.mine.pairs == [("lines", len(lines))]


@pytest.mark.parametrize("number", ["00", "02", "08", "10", "15"])
def test_gbk_that_is_not_named_is_refused(student, number):
    Path("gbk.csv").write_bytes("课程,成绩\n数学,90\n".encode("gbk"))
    first = student.prepare(number)[0].source
    with pytest.raises((mrlab.MrlabError, UnicodeDecodeError), match="utf-8"):
        student.run(re.sub(r"(?m)^my_file = .*", 'my_file = "gbk.csv"', first))


MARKS = 'No.,name,mark\n"art, 美术",a,90\n"art, 美术",b,\n"art, 美术",c,7.5\nNA,d,3\n007,e,NA\n'


@each_form
def test_lab_08_takes_means_of_decimals_and_counts_the_empty_cells(student, form):
    student.tries("08", form, ".csv", my_file=MARKS)
    assert dict(student.mine.pairs) == {"art, 美术": 48.75, "NA": 3}
    assert student.mine.counters["rows"] == {"no number": 2}


@pytest.mark.parametrize(
    "text", ["k;v\na;1\na;2\n", "k\tv\na\t1\na\t2\n", "k,v\na,1,\na , 2,\n", ",k,v,\n,a,1,\n,a,2\n"]
)
def test_lab_08_reads_other_separators_and_empty_columns(student, text):
    student.tries("08", suffix=".csv", my_file=text)
    assert student.mine.pairs == [("a", 1.5)]


@pytest.mark.parametrize("number", ["08", "11", "14", "15", "18"])
def test_a_first_row_with_too_many_cells_is_refused(student, number):
    """pandas itself refuses only a later row."""
    with pytest.raises(pd.errors.ParserWarning, match="does not match"):
        student.tries(number, suffix=".csv", my_file="source,target\nb,1,200\na,1\n")


def test_lab_08_names_a_value_that_is_no_number(student):
    with pytest.raises(mrlab.MrlabError, match="absent"):
        student.tries("08", suffix=".csv", my_file="k,v\na,1\na,absent\n")


@each_form
def test_lab_11_keeps_keys_as_written_and_matches_no_missing_key(student, form):
    orders = 'item,id\n"tea, 绿茶",NA\nrice,007\nmilk,\nsalt,7\n,\n'
    shops = 'id,city\nNA,"Washington, DC"\n007,成都\n007,Seoul\n,Nowhere\n'
    student.tries("11", form, ".csv", my_file=orders, my_lookup=shops)
    assert student.mine.pairs == [
        ("", [["milk"], None]),
        ("007", [["rice"], ["Seoul"]]),
        ("007", [["rice"], ["成都"]]),
        ("7", [["salt"], None]),
        ("NA", [["tea, 绿茶"], ["Washington, DC"]]),
    ]


def test_lab_11_joins_when_hundreds_of_keys_have_no_partner(student):
    orders = "id,item\n" + "".join(f"k{n},tea\n" for n in range(300))
    student.tries("11", suffix=".csv", my_file=orders, my_lookup="id,city\nk0,Seoul\n")
    assert len(student.mine.pairs) == 300 and student.mine.counters["rows"] == {"no partner": 299}
    # A student may also copy the lesson's own job.
    student.run(next(source for source in cells_of("11")[0] if "class LeftJoin" in source))
    flights = mrlab.lines(f"1,1,UA,{n},N1,JFK,D{n}" for n in range(300))
    assert mrlab.run(student.LeftJoin, flights).counters["flights"] == {"no airport": 300}


@each_form
def test_lab_14_ranks_every_node(student, form):
    links = 'Target,w, Source\n中心,1,NA\n中心,1,"b, c"\n中心,2,"b, c"\nNA,1,"b, c"\n'
    links += ",1,007\n,,\nNA\n"
    student.tries("14", form, ".csv", my_file=links)
    graph = nx.DiGraph({"NA": ["中心"], "b, c": ["中心", "NA"], "007": []})
    right = nx.pagerank(graph, tol=1e-12, max_iter=1000)
    assert student.ranks(student.mine).to_dict() == pytest.approx(right, rel=1e-5)


def test_lab_14_stops_at_the_right_ranks_in_a_graph_of_any_size(student):
    """A million copies of a graph: each gives the same records, so only one is run."""
    student.prepare("14")
    graph, copies = {"A": ["B", "C"], "B": ["C"], "C": ["A", "D"], "D": []}, 10**6
    size = len(graph) * copies

    def options(last):
        dangling = last.counters["rank"]["dangling"] / 1e18 if last else 1 / size
        return ["--nodes", size, "--dangling", dangling * copies]

    start = student.records({name: {"rank": 1 / size, "links": graph[name]} for name in graph})
    until = ("rank", "change")
    result = mrlab.iterate(student.PageRank, start, args=options, until=until, rounds=50)
    right = nx.pagerank(nx.DiGraph(graph), tol=1e-12, max_iter=1000)
    assert result.converged
    assert (student.ranks(result) * copies).to_dict() == pytest.approx(right, rel=1e-5)


def three_groups():
    """600 points around three centres, the first four of them equal."""
    dice = np.random.default_rng(0)
    points = np.repeat([[0, 0], [10, 0], [5, 9]], 200, axis=0) + dice.normal(size=(600, 2))
    points[:4] = points[0]
    table = pd.DataFrame(points.round(3), columns=["宽", "y"])
    return table.assign(kind="a, b", same=1, sparse=pd.Series(dice.normal(size=30)))


@pytest.mark.parametrize(
    ("form", "place", "ids"),
    [
        ("BOM and CRLF", 0, range(600)),
        ("GBK with no last line end", 0, [n * 7919 % 100_003 for n in range(600)]),
        ("UTF-16 with blank lines", 3, range(600, 0, -1)),
    ],
)
def test_lab_15_clusters_every_row_by_its_measurements(student, form, place, ids):
    table = three_groups()
    table.insert(place, "No.", ids)
    student.tries("15", form, ".csv", my_file=table.to_csv(index=False, lineterminator="\n"))
    points, centroids = student.my_points, dict(student.mine.pairs)
    assert list(points) == ["宽", "y"] and student.mine.converged
    nearest = [min(centroids, key=lambda n: dist(point, centroids[n])) for point in points.values]
    groups = [set(nearest[start : start + 200]) for start in (0, 200, 400)]
    assert sorted(map(sorted, groups)) == [[0], [1], [2]]


def test_lab_15_keeps_whole_measurements_and_says_what_it_left_out(student, capsys):
    rows = "".join(f"c{n},{n * n * 1000},{n * 37 % 101},{n}\n" for n in range(1, 20))
    student.tries("15", suffix=".csv", my_file=f"city,people,area,id\n{rows}x,5,,20\n,,,\n")
    assert list(student.my_points) == ["people", "area"]
    printed = capsys.readouterr().out
    assert "Left out: ['city', 'id']" in printed and "rows used: 20 19" in printed


def test_lab_15_stops_when_a_table_has_no_two_columns_of_numbers(student):
    with pytest.raises(AssertionError, match="needs two columns"):
        student.tries("15", suffix=".csv", my_file="x;y\n1,5;2,5\n3,5;4,5\n")


def test_lab_16_touches_no_cluster_after_a_wrong_file_name(student, monkeypatch):
    (cell,) = student.prepare("16")
    monkeypatch.setitem(student.shell.user_ns, "hadoop", None)
    body = re.sub(r"(?m)^my_file = .*", 'my_file = "absent.txt"', cell.source)
    with pytest.raises(mrlab.MrlabError, match=r"absent\.txt"):
        student.run(body.removeprefix("%%hadoop\n"))


@pytest.mark.hadoop
@pytest.mark.seldom
def test_lab_02_on_hadoop(student, cluster):
    student.tries("02", "GBK with no last line end", java=True, my_file=BOOK)
    assert student.mine_there.pairs == [("lines", 6)]


@pytest.mark.hadoop
@pytest.mark.seldom
def test_lab_17_on_hadoop(student, cluster):
    shown = student.tries("17", java=True, my_file=NOVEL)
    assert shown[-1][0] == ("月亮", "3")


@pytest.mark.hadoop
def test_lab_18_takes_a_column_of_any_name(student):
    try:
        shown = student.tries("18", "GBK with no last line end", ".csv", java=True, my_file=MARKS)
        assert dict(student.mine.collect()) == {"art, 美术": 3, "NA": 1, "007": 1}
        assert "Exchange" in shown[1]
    finally:
        student.run("spark.stop()")
