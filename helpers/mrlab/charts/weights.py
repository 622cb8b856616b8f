"""Charts of TF-IDF weights."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mrlab.charts import matrix, records
from mrlab.charts.axes import (
    FONT,
    SLANTED,
    bars,
    check_count,
    inches,
    label,
    label_rows,
    name_axes,
    nothing,
    start,
)
from mrlab.messages import deferred, tr
from mrlab.trace.views.style import as_typed

WEIGHT = deferred("TF-IDF weight")
LONGEST_WORD = 320  # points, for a slanted label


def keywords(result: Any, document: Any = None, n: int = 10, *, ax: Axes | None = None) -> Axes:
    """Bars for the `n` heaviest words of one document, by default the first."""
    check_count("n", n)
    table = records.weights(result)
    if not any(table.values()):
        return nothing(ax, tr("Keywords"))
    name = records.document(table, document)
    title = tr("Keywords of {document}", document=name)
    if not table[name]:
        return nothing(ax, title, tr("The document has no words."))
    return bars(ax, title, records.ranked(table[name])[:n], tr(WEIGHT), tr("word"))


def heat_map(
    result: Any,
    documents: int | Sequence[Any] = 10,
    words: int | Sequence[str] = 20,
    *,
    ax: Axes | None = None,
) -> Axes:
    """A heat map of documents by words. Give lists, or how many documents and telling words.

    It also draws a matrix keyed by [row, column]: `documents` are its rows, `words` its columns.
    """
    table = records.weights(result)
    if not any(table.values()):
        return nothing(ax, tr("Documents by words"))
    if matrix.is_matrix(table):
        all_rows, all_columns = matrix.rows_and_columns(table)
        rows = _chosen("documents", documents, all_rows)
        return matrix.draw(table, rows, _chosen("words", words, all_columns), ax)
    rows = [records.document(table, name) for name in _chosen("documents", documents, list(table))]
    columns = _chosen("words", words, _telling_words([table[name] for name in rows]))
    if not (rows and columns):
        return nothing(ax, tr("Documents by words"), tr("No document or no word was chosen."))
    if not isinstance(words, Iterable):  # shared words first, then a diagonal of each one's own
        holders = {w: [i for i, name in enumerate(rows) if w in table[name]] for w in columns}
        columns.sort(key=lambda word: (-len(holders[word]), holders[word]))
    slant = min(inches(columns), LONGEST_WORD / 72) * 0.72
    width = max(6, 2 + inches(rows) + slant / 2 + 0.34 * len(columns))
    size = min(40, width), min(40, max(2.8, 1.2 + slant + 0.32 * len(rows)))
    title = tr("Weights in {shown:,} of {total:,} documents", shown=len(rows), total=len(table))
    ax = start(ax, title, size)
    grid = np.array([[table[name].get(word, np.nan) for word in columns] for name in rows], float)
    edges = np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
    mesh = ax.pcolormesh(*edges, grid, cmap="YlGnBu", vmin=0, edgecolors="white", linewidth=1)
    ax.set_facecolor("#e9ebef")  # shows where a document lacks the word
    ax.figure.colorbar(mesh, ax=ax, pad=0.02).set_label(tr(WEIGHT), size=FONT, **as_typed())
    label_rows(ax, rows)
    ax.set_xticks(
        range(len(columns)), [label(w, LONGEST_WORD) for w in columns], **SLANTED, **as_typed()
    )
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.spines[:].set_visible(False)
    name_axes(ax, tr("word (grey: not in the document)"), tr("document"))
    return ax


def _chosen(name: str, choice: int | Sequence[Any], candidates: list[str]) -> list[str]:
    if not isinstance(choice, Iterable):
        check_count(name, choice)
        return candidates[:choice]
    return [choice] if isinstance(choice, str) else list(map(records.text, choice))


def _telling_words(documents: list[dict[str, float]]) -> list[str]:
    """The words in the order to show them: by turns, a document's best and a shared one."""
    best = [
        term[0] for turn in zip_longest(*map(records.ranked, documents)) for term in turn if term
    ]
    frequency = Counter(best)
    shared = [word for word, count in frequency.most_common() if count > 1]
    turns = zip_longest(frequency, shared)
    return list(dict.fromkeys(word for turn in turns for word in turn if word is not None))
