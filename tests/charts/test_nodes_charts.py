"""The timeline and the block map, from tables. tests/hadoop/local/test_nodes.py has real ones."""

from itertools import combinations

import matplotlib.pyplot as plt
import pandas as pd
import pytest

import mrlab
from mrlab import charts
from mrlab.errors import InputError
from mrlab.hadoop.tables import ATTEMPT_COLUMNS

pytestmark = pytest.mark.filterwarnings("error:Glyph", "error:constrained_layout")
ATTEMPTS = pd.DataFrame(
    [
        (1, "master", 0, 0, 1, 0, None, 20, "succeeded", False, ""),
        (1, "map", 0, 0, 2, 2, None, 12, "killed", False, ""),
        (1, "map", 1, 0, 2, 3, None, 5, "failed", False, ""),
        (1, "map", 1, 1, 2, 6, None, 8, "succeeded", False, ""),
        (1, "map", 0, 1, 3, 9, None, 11, "succeeded", True, ""),
        (1, "reduce", 0, 0, 1, 13, 15, 19, "succeeded", False, ""),
    ],
    columns=ATTEMPT_COLUMNS,
)


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    plt.close("all")


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def blocks(nodes, down=(), path="/书 $x^$.txt"):
    table = pd.DataFrame({"block": range(len(nodes)), "bytes": 512, "nodes": nodes})
    table.attrs = {"path": path, "nodes": 3, "down": list(down)}
    return table


def test_a_timeline_has_a_bar_for_each_phase_and_none_covers_another():
    ax = charts.timeline(ATTEMPTS)
    assert ax._repr_png_() and ax.get_title() == "3 tasks took 5 attempts"
    bars = [bar.get_bbox() for bars in ax.containers for bar in bars]
    spans = [(0, 20), (2, 12), (3, 5), (6, 8), (9, 11), (13, 15), (15, 19)]
    assert sorted((bar.x0, bar.x1) for bar in bars) == spans
    assert not any(a.fully_overlaps(b) for a, b in combinations(bars, 2))
    marks = {line.get_marker(): x for line in ax.lines for x in line.get_xdata()}
    assert marks == {"s": 12, "X": 5, "*": 9}
    assert legend(ax) == ["master", "map", "shuffle", "reduce", "failed", "killed", "speculative"]
    assert legend(charts.timeline(ATTEMPTS.query("node == 3"))) == ["map", "speculative"]


def test_a_block_map_tells_kept_new_and_lost_copies_apart():
    before = blocks([(1, 2), (1, 3)])
    ax = charts.block_map(blocks([(1, 3), (1, 3)], down=[2]), before)
    drawn = [
        [(round(b.get_center()[0]), round(b.get_center()[1]) + 1) for b in c] for c in ax.containers
    ]
    assert dict(zip(legend(ax), drawn, strict=True)) == {
        "copy": [(0, 1), (1, 1), (1, 3)],
        "new copy": [(0, 3)],
        "lost copy": [(0, 2)],
    }
    assert ax._repr_png_() and ax.get_yticklabels()[1].get_text() == "node 2 (down)"
    lost = charts.block_map(blocks([(1, 2), (), (3,)], down=[1, 2]))
    assert lost.get_title() == "书 $x^$.txt: 2 blocks have no copy"


def test_what_is_not_a_record_of_hadoops_is_refused():
    with pytest.raises(InputError, match='engine="hadoop"'):
        charts.timeline(mrlab.run("wordcount", mrlab.lines("a")))
    with pytest.raises(InputError, match="all its columns"):
        charts.timeline(ATTEMPTS[["node"]])
    with pytest.raises(InputError, match="a path in HDFS"):
        charts.block_map(ATTEMPTS)
    with pytest.raises(InputError, match="the same file"):
        charts.block_map(blocks([(1,)]), blocks([(1,)], path="/other"))
    assert "no blocks" in charts.block_map(blocks([])).texts[0].get_text()
