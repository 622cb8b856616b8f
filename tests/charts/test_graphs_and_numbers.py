"""The charts of graphs, clusters, convergence and matrices."""

import io
from itertools import combinations

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.patches import ArrowStyle
from matplotlib.transforms import Bbox

import mrlab
from iterative_jobs import K_MEANS, POINTS, SEARCH, k_means, search, unchanged
from mrlab import charts
from mrlab.charts import clustering
from mrlab.charts.graph_data import read_graph
from mrlab.errors import InputError

pytestmark = pytest.mark.filterwarnings("error:Glyph", "error:constrained_layout")

ODD = ["曹操", "한국어", "$x^$", "_a", "pneumonoultramicroscopicsilicovolcanoconiosis"]
DATA = {
    charts.graph: list(combinations(ODD, 2)),
    charts.clusters: [(name, [n, n]) for n, name in enumerate(ODD)],
    charts.convergence: [5, 0.01, 0],
    charts.heat_map: [((a, b), -1) for a, b in combinations(ODD, 2)],
}


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    plt.close("all")


def names(texts):
    return [text.get_text() for text in texts]


@pytest.mark.parametrize("chart", DATA, ids=lambda chart: chart.__name__)
def test_any_text_given_axes_and_empty_results(chart):
    ax = chart(DATA[chart])
    ax.figure.savefig(io.BytesIO())  # $x^$ is bad mathtext, and a missing glyph is an error
    inside = ax.figure.bbox.padded(1)
    assert inside.contains(*ax.get_tightbbox().min) and inside.contains(*ax.get_tightbbox().max)
    _, (left, right) = plt.subplots(1, 2, figsize=(12, 5))
    assert chart(DATA[chart], ax=left) is left
    assert "Nothing to draw" in chart([], ax=right).texts[0].get_text()
    with pytest.raises(InputError, match="chart takes"):
        chart("edges.txt")


@pytest.mark.parametrize(
    "pairs",
    [
        {"a": ["b", "c"], "b": ["c"]},
        [("a", "b"), ("a", "c"), ("b", "c")],
        {("a", "b"): 1, ("a", "c"): 1, ("b", "c"): 1},
        {"a": {"b": 1, "c": 1}, "b": [["c", 1]]},
        {"a": [0.5, ["b", "c"]], "b": [0.3, ["c"]], "c": [None, []]},
        {"a": {"rank": 1, "links": ["b", "c"]}, "b": {"rank": 2, "links": {"c": 1}}},
        pd.DataFrame([("a", "b", 1), ("a", "c", 1), ("b", "c", 1)]),
    ],
)
def test_a_graph_comes_in_many_shapes(pairs):
    sizes, edges = read_graph(pairs, None, directed=True)
    assert (sizes, edges) == (dict.fromkeys("abc", 2), dict.fromkeys(combinations("abc", 2), 1))


def test_a_node_s_area_follows_its_value_and_arrows_are_asked_for():
    records = {"a": {"rank": 0.2, "links": ["b"]}, "b": {"rank": 0.8, "links": ["a"]}}
    for sizes in ("rank", {"a": 1, "b": 4}):
        ax = charts.graph(records, sizes, directed=True)
        big, small = ax.collections[0].get_sizes()
        assert names(ax.texts) == ["b", "a"] and big == pytest.approx(4 * small)
    assert [type(edge.get_arrowstyle()) for edge in ax.patches] == [ArrowStyle.CurveFilledB] * 2
    (edge,) = charts.graph(records).patches
    assert type(edge.get_arrowstyle()) is ArrowStyle.Curve


@pytest.mark.parametrize("spelling", ["司马{}", "PRINCE FORTINBRAS {}"])
def test_at_the_limit_no_name_touches_a_name_or_a_node(spelling):
    graph = nx.relabel_nodes(nx.barabasi_albert_graph(300, 6, seed=1), spelling.format)
    ax = charts.graph(list(graph.edges), n=100)
    ax.figure.draw_without_rendering()
    assert ax.get_title() == "The largest 100 of 300 nodes"
    assert len(ax.patches) == 300 and "Only the heaviest 300 of the" in ax.get_xlabel()
    nodes = ax.collections[0]
    radii = np.sqrt(nodes.get_sizes()) / 2 * ax.figure.dpi / 72
    centres = ax.transData.transform(nodes.get_offsets())
    boxes = [Bbox([centre - r, centre + r]) for centre, r in zip(centres, radii, strict=True)]
    boxes += [text.get_window_extent() for text in ax.texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_the_layout_depends_on_the_seed_and_not_on_the_order_of_records():
    edges = list(nx.petersen_graph().edges)
    a, b, c = (
        charts.graph(each, seed=seed).collections[0].get_offsets()
        for each, seed in [(edges, 1), (edges[::-1], 1), (edges, 2)]
    )
    assert np.array_equal(a, b) and not np.array_equal(a, c)


def test_a_lone_node_and_a_loop():
    assert names(charts.graph({"a": []}).texts) == ["a"]
    assert len(charts.graph({"a": ["a"]}, directed=True).lines) == 1


def test_points_go_to_the_nearest_centre_by_every_coordinate():
    points = pd.DataFrame({"bill": [0, 0, 1], "wing": [0, 0, 1], "mass": [0, 9, 9]})
    ax = charts.clusters(points, {"_light": [0, 0, 0], "heavy": [1, 1, 9]}, ("wing", "bill"))
    assert names(ax.get_legend().texts) == ["heavy (2)", "_light (1)", "centre"]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("wing", "bill")
    assert ax.collections[0].get_offsets().tolist() == [[0, 0], [1, 1]]


def test_k_means_gives_the_paths_of_its_centres_and_their_movement(job):
    result = k_means(job(K_MEANS), until=unchanged)
    ax = charts.clusters(np.loadtxt(POINTS), result)
    path, centre = (line.get_xydata().tolist() for line in ax.lines[:2])
    assert path == [each.pairs[0][1] for each in result.rounds] and centre == path[-1:]
    ax = charts.convergence(result, lambda before, after: after.pairs[0][1][0])
    assert ax.lines[0].get_xydata().tolist() == [[2, 1 / 3], [3, 1.25], [4, 1.25]]
    with pytest.raises(InputError, match="No counter stopped this iteration"):
        charts.convergence(result)


def test_many_points_are_sampled_and_all_are_counted(monkeypatch):
    monkeypatch.setattr(clustering, "MOST_POINTS", 10)
    ax = charts.clusters([("a", [n, n]) for n in range(50)])
    assert len(ax.collections[0].get_offsets()) == 10
    assert ax.get_title() == "A sample of 10 of 50 points"
    assert names(ax.get_legend().texts) == ["a (50)"]


def test_convergence_draws_the_counter_and_says_how_it_ended(job):
    result = search(job(SEARCH))
    ax = charts.convergence(result)
    assert ax.lines[0].get_xydata().tolist() == [[1, 2], [2, 1], [3, 1], [4, 0]]
    assert (ax.get_title(), ax.get_ylabel()) == ("Converged in 4 rounds", "search: reached")
    cut_short = charts.convergence(search(job(SEARCH), rounds=2))
    assert cut_short.get_title() == "Not converged after 2 rounds"
    with pytest.raises(InputError, match=r"counters are \[\('search', 'reached'\)\]"):
        charts.convergence(result, ("search", "reach"))
    with pytest.raises(InputError, match="what mrlab.iterate"):
        charts.convergence(result.rounds[0])


@pytest.mark.parametrize(
    ("changes", "scale"),
    [([9, 1], "linear"), ([1, 1e-9], "log"), ([1000, 1, 0], "symlog"), ([-500, 1, 500], "linear")],
)
def test_every_change_has_a_place_on_the_scale(changes, scale):
    ax = charts.convergence(changes)
    low, high = ax.get_ylim()
    assert ax.get_yscale() == scale and low <= min(changes) and max(changes) <= high


def test_a_matrix_keeps_its_order_its_signs_and_its_empty_rows(job):
    body = "def mapper(self, _, line):\n    *place, n = map(int, line.split())\n    yield place, n"
    result = mrlab.run(job(body), mrlab.lines(["0 10 -8", "0 2 1", "2 0 0"]))
    ax = charts.heat_map(result)
    assert names(ax.get_xticklabels()) == list(map(str, range(11)))
    assert ax.collections[0].get_array()[:, [0, 2, 10]].tolist() == [
        [None, 1, -8],
        [None, None, None],
        [0, None, None],
    ]
    assert ax.collections[0].get_clim() == (-8, 8) and names(ax.texts) == ["1", "-8", "0"]
    assert charts.heat_map(result, [0], [10, 2]).get_title() == "1 × 2 of a matrix of 3 × 11"


def test_counts_of_word_pairs_are_a_matrix_with_the_heaviest_first():
    ax = charts.heat_map({"a": {"x": 1}, "b": {"x": 2, "y": 7}})
    assert names(ax.get_yticklabels() + ax.get_xticklabels()) == ["b", "a", "y", "x"]
    assert (ax.get_ylabel(), ax.collections[0].get_clim()) == ("row", (0, 7))


@pytest.mark.parametrize(
    ("chart", "arguments", "message"),
    [
        (charts.graph, ({"a": ["b"]}, None, 101), "room for 100 nodes"),
        (charts.graph, ({"a": [["b"], ["c"]]},), "needs pairs like"),
        (charts.graph, ({"a": 0.25},), "needs pairs like"),
        (charts.graph, ({("a", "b"): -1},), "weight is 0 or more"),
        (charts.graph, ({"a": ["b"]}, "rank"), "has no field 'rank'"),
        (charts.graph, ({"a": ["b"]}, 0), "is not a number"),
        (charts.graph, ({"a": ["b"]}, {"z": 1}), "names no node"),
        (charts.graph, ({"a": ["b"]}, {"a": -1}), "size is 0 or more"),
        (charts.clusters, (pd.DataFrame([[1, None]]),), "none missing"),
        (charts.clusters, ([[1, 2], [1, 2, 3]],), "differ in length"),
        (charts.clusters, ([[1, 2]], [[1, 2, 3]]), "a centre has 3"),
        (charts.clusters, ([[1, 2]], None, (0, 2)), "from 0 to 1"),
        (charts.clusters, ([(n, [n, n]) for n in range(21)],), "20 clusters apart"),
        (charts.convergence, ([1, float("nan")],), "is a number, not nan"),
        (charts.heat_map, ({(n, 0): 1 for n in range(600)}, 600), "at most 500 rows"),
    ],
)
def test_mistakes_are_explained(chart, arguments, message):
    with pytest.raises(InputError, match=message):
        chart(*arguments)
