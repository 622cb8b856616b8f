import io
import math
from itertools import combinations

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from matplotlib.transforms import Bbox

import mrlab
from mrlab import charts
from mrlab.charts import cloud
from mrlab.errors import InputError

pytestmark = pytest.mark.filterwarnings("error:Glyph", "error:constrained_layout")

ODD = ["月亮", "한국어", "$x^$", "<script>", "_a", "pneumonoultramicroscopicsilicovolcanoconiosis"]
COUNTS = list(zip(ODD, range(60, 0, -10), strict=True))
WEIGHTS = [("문서 $1^$", {word: n / 100 for word, n in COUNTS}), ("b", {"other": 0.5})]
INDEX = [(word, [word]) for word in ODD]
DATA = {
    charts.top_words: COUNTS,
    charts.word_cloud: COUNTS,
    charts.rank_frequency: COUNTS,
    charts.keywords: WEIGHTS[:1],
    charts.heat_map: WEIGHTS,
    charts.tf_idf: WEIGHTS,
    charts.postings: INDEX,
}
SPLITTER = """
def mapper(self, _, line):
    yield from ((word, 1) for word in line.split())
def reducer(self, word, counts):
    yield word, sum(counts)
"""


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def tfidf():
    lines = ["a\tall x x y", "b\tall y", "c\tall z z z"]
    return mrlab.run("tfidf", mrlab.lines(lines), args=["--language", "en"])


def rows(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


def bars(ax):
    return dict(zip(rows(ax), (bar.get_width() for bar in ax.containers[0]), strict=True))


@pytest.mark.parametrize("chart", DATA, ids=lambda chart: chart.__name__)
def test_any_text_renders_later_with_no_global_setting(chart):
    plt.figure()  # settles the backend, which is one of the settings
    before = dict(mpl.rcParams)
    ax = chart(DATA[chart])
    ax.set_title("三国演义")
    ax.figure.savefig(io.BytesIO())  # $x^$ is bad mathtext, and a missing glyph is an error
    assert dict(mpl.rcParams) == before
    assert not ax.axison or (ax.get_xlabel() and ax.get_ylabel())
    assert repr(ax) == f"<Chart: {ax.get_title()}>"
    if chart in (charts.top_words, charts.keywords, charts.heat_map, charts.postings):
        assert set(ODD) <= {text.get_text() for text in ax.figure.findobj(Text)}
    inside = ax.figure.bbox.padded(1)
    assert inside.contains(*ax.get_tightbbox().min) and inside.contains(*ax.get_tightbbox().max)


@pytest.mark.parametrize("chart", DATA, ids=lambda chart: chart.__name__)
def test_given_axes_empty_results_and_wrong_shapes(chart):
    _, (left, right) = plt.subplots(1, 2)
    assert chart(DATA[chart], ax=left) is left
    assert chart([], ax=right) is right
    assert "Nothing to draw" in right.texts[0].get_text()
    assert len(plt.get_fignums()) == 1
    with pytest.raises(InputError, match="needs pairs like"):
        chart([("a", "b")])
    with pytest.raises(InputError, match="A chart takes"):
        chart("words.txt")
    with pytest.raises(InputError, match="one matplotlib Axes"):
        chart(DATA[chart], ax=[left, right])


def test_counts_come_in_many_shapes(job):
    text = mrlab.lines("b a b c c c")
    exercise = mrlab.run("wordcount", text)
    for result in [
        exercise,
        exercise.steps[0],
        exercise.to_frame(),
        mrlab.run(job(SPLITTER), text),
        pd.Series({"a": 1, "b": 2, "c": 3}),
        [(1, "a"), (2, "b"), (3, "c")],
        [("c", 1), ("b", 2), ("c", 2)],
    ]:
        assert list(bars(charts.top_words(result, 2)).items()) == [("c", 3), ("b", 2)]
    with pytest.raises(InputError, match="from 1 up"):
        charts.top_words(exercise, 0)


def test_a_cloud_s_words_stay_apart_and_shrink_with_their_counts():
    counts = {f"{'月亮' if n % 3 else 'word'}{n}": 1000 / n for n in range(1, 101)}
    layout = list(cloud.lay_out(counts, seed=0))
    assert [placed.word for placed in layout] == list(counts)
    sizes = [placed.font.size for placed in layout]
    assert sizes == sorted(sizes, reverse=True) and sizes[0] > 5 * sizes[-1]
    boxes = [Bbox.from_extents(f.getbbox(w)).translated(x, y) for w, f, x, y in layout]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    whole = Bbox.union(boxes)
    assert min(whole.min) >= 0 and whole.x1 <= cloud.WIDTH and whole.y1 <= cloud.HEIGHT


def test_the_cloud_depends_on_its_seed():
    a, b, c = (charts.word_cloud(COUNTS, 3, seed=s).images[0].get_array() for s in (1, 1, 2))
    assert np.array_equal(a, b) and not np.array_equal(a, c)


def test_rank_frequency():
    ax = charts.rank_frequency({"a": 2, "b": 9, "never": 0, "c": 3})
    assert ax.lines[0].get_xydata().tolist() == [[1, 9], [2, 3], [3, 2]]
    assert ax.lines[1].get_xydata().tolist() == [[1, 9], [3, 3]]
    assert ax.get_xscale() == ax.get_yscale() == "log"


def test_weights_come_in_many_shapes(tfidf):
    expected = {"x": math.log(3) / 2, "y": math.log(1.5) / 4, "all": 0}
    for result in [
        tfidf,
        tfidf.to_frame(),
        [(("a", word), weight) for word, weight in expected.items()],
        [("a", term) for term in expected.items()],
        [("a", list(expected.items()))],
    ]:
        assert bars(charts.keywords(result, "a")) == pytest.approx(expected)
    with pytest.raises(InputError, match="no words for a document 'q'"):
        charts.keywords(tfidf, "q")


def test_heat_map_tells_weight_zero_from_absent(tfidf):
    ax = charts.heat_map(tfidf, ["c", "a"], ["all", "z"])
    assert rows(ax) == ["c", "a"]
    assert ax.collections[0].get_array().tolist() == [[0, 0.75 * math.log(3)], [0, None]]


def test_how_many_may_be_a_number_from_numpy(tfidf):
    two = np.int64(2)
    assert rows(charts.heat_map(tfidf, two, two)) == ["a", "b"]
    assert len(rows(charts.postings(INDEX, two))) == 2


def test_tf_against_idf(tfidf):
    def points(result):
        return np.array(sorted(charts.tf_idf(result, "a").collections[0].get_offsets().tolist()))

    expected = np.array([[0.25, 0], [0.25, math.log(1.5)], [0.5, math.log(3)]])
    assert points(tfidf) == pytest.approx(expected)
    assert points(tfidf.pairs) == pytest.approx(expected[1:])


def test_postings():
    index = [("Moon", [["s1", "Blue Moon", 3.5], ["s2", "Moon", 1.0]]), ("x", list(range(20)))]
    assert rows(charts.postings(index)) == ["x", "Moon"]
    assert charts.postings(index, 1).texts[-1].get_text() == "+ 14 more"
    assert [t.get_text() for t in charts.postings(index, "moon").texts] == [
        "s1 Blue Moon",
        "s2 Moon",
    ]
    with pytest.raises(InputError, match="no token 'sun'"):
        charts.postings(index, ["sun"])


def test_reducer_skew(job):
    def run(reducers):
        conf = {"mapreduce.job.reduces": reducers}
        return mrlab.run(job(SPLITTER), mrlab.lines("a a a a c b"), jobconf=conf)

    ax = charts.reducer_skew(run(2))
    assert [[bar.get_width() for bar in bars] for bars in ax.containers] == [[5, 1], [4, 1]]
    assert ax.get_title() == "The busiest reducer reads 1.67 times the mean"
    assert ax.texts[0].get_text() == "5  (a: 4)"
    assert "no reducers" in charts.reducer_skew(run(0)).texts[0].get_text()
    with pytest.raises(InputError, match="index into result.steps"):
        charts.reducer_skew(run(1), 3)
