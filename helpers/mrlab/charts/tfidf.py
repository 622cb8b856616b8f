"""The chart of TF against IDF, the two factors of a word's weight."""

import math
from collections import Counter, defaultdict
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mrlab.charts import records
from mrlab.charts.axes import FONT, check_count, label, legend_above, name_axes, nothing, start
from mrlab.messages import tr
from mrlab.recipes import WEIGHTS
from mrlab.result import Result, finished
from mrlab.trace.views.style import BLUE, RED, as_typed

Points = dict[tuple[float, float], list[str]]  # the words at each (TF, IDF)


def tf_idf(result: Any, document: Any = None, n: int = 10, *, ax: Axes | None = None) -> Axes:
    """The words of one document, or of all, by TF and IDF. Up to `n` points are named."""
    check_count("n", n)
    table = records.weights(result)
    if not any(table.values()):
        return nothing(ax, tr("TF against IDF"))
    names = list(table) if document is None else [records.document(table, document)]
    title, points = _title(names), _points(result, table, names)
    if not points:
        return nothing(ax, title, tr("Every weight is 0, so TF can't be worked out from it."))
    ax = start(ax, title, (7.5, 4.8))
    tfs, idfs = zip(*points, strict=True)
    ax.scatter(tfs, idfs, s=40 if len(points) < 40 else 14, color=BLUE, alpha=0.75, linewidths=0)
    right, top = max(tfs) * 1.5, max(idfs) * 1.15 or 1
    _equal_weights(ax, max(tf * idf for tf, idf in points), right)
    _name_points(ax, points, n, right, top)
    ax.set(xlim=(0, right), ylim=(-0.04 * top, top))
    name_axes(ax, tr("TF: the word's share of the document"), tr("IDF: how rare the word is"))
    return ax


def _title(names: list[str]) -> str:
    if len(names) == 1:
        return tr("TF against IDF in {document}", document=names[0])
    return tr("TF against IDF in {total:,} documents", total=len(names))


def _points(result: Any, table: records.Weights, names: list[str]) -> Points:
    frequency = Counter(word for terms in table.values() for word in terms)
    documents, shares = _counted(result) or (len(table), {})
    points = defaultdict(set)
    for name in names:
        for word, weight in table[name].items():
            idf = math.log(documents / frequency[word])
            # In a job of one's own, TF is what is left of the weight after IDF.
            if tf := shares.get((word, name), idf and weight / idf):
                points[round(tf, 12), idf].add(word)
    return {point: sorted(words) for point, words in points.items()}


def _counted(result: Any) -> tuple[int, dict[tuple[str, str], float]] | None:
    """The number of documents and each word's TF, if the recipe's first job counted them."""
    if not (isinstance(result, Result) and finished(result).table is WEIGHTS):
        return None
    *pairs, (_, documents) = result.steps[0].pairs
    terms = ((key, value) for key, value in pairs if isinstance(key, list))
    return documents, {(word, name): count / length for (word, name), (count, length) in terms}


def _equal_weights(ax: Axes, heaviest: float, right: float) -> None:
    if heaviest > 0:
        tfs = np.linspace(right / 200, right, 200)
        for weight, dashes in ((heaviest, "--"), (heaviest / 3, ":")):
            ax.plot(tfs, weight / tfs, dashes, color=RED, lw=1, label=f"TF × IDF = {weight:.3g}")
        legend_above(ax)


def _name_points(ax: Axes, points: Points, n: int, right: float, top: float) -> None:
    """Label up to `n` points, furthest right first, where a name covers no other point or name."""
    places = np.array(list(points)) / (right, top)
    named: list[Any] = []
    for (point, words), place in sorted(
        zip(points.items(), places, strict=True), key=lambda p: -p[1][0]
    ):
        across, up = (places - place).T
        covers = np.any((across > 0.01) & (across < 0.3) & (abs(up) < 0.025))
        if covers or any(np.all(abs(place - other) < (0.3, 0.055)) for other in named):
            continue
        text = label(", ".join(words[:3]), 105) + f" +{len(words) - 3}" * (len(words) > 3)
        backing = {"facecolor": ax.get_facecolor(), "linewidth": 0, "pad": 0.5}
        style: dict[str, Any] = {"size": FONT, "va": "center", "bbox": backing, **as_typed()}
        ax.annotate(text, point, (7, 0), textcoords="offset points", **style)
        named.append(place)
        if len(named) == n:
            return
