"""An inverted index, drawn as the textbooks draw it: each token, then its list."""

from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib.axes import Axes

from mrlab.charts import records
from mrlab.charts.axes import (
    FONT,
    check_count,
    checked,
    inches,
    label,
    label_rows,
    name_axes,
    nothing,
    start,
)
from mrlab.errors import InputError
from mrlab.messages import tr
from mrlab.trace.views.style import BLUE, GREY, INK, as_typed, paler

MOST_POSTINGS = 6


def postings(result: Any, tokens: int | Sequence[str] = 8, *, ax: Axes | None = None) -> Axes:
    """The posting lists of the tokens given, or of that number of tokens with the longest."""
    index = records.posting_lists(result)
    chosen = _tokens(index, tokens) if index else []
    if not chosen:
        return nothing(ax, tr("Posting lists"), tr("No token was chosen.") if index else "")
    texts = [text for token in chosen for text in index[token][:MOST_POSTINGS]]
    cell = min(inches(texts or [""]), 1.55) + 0.35
    room = 7.8 if ax is None else checked(ax).bbox.width / ax.figure.dpi - inches(chosen) - 0.7
    longest = max(len(index[token]) for token in chosen)
    shown = max(1, min(longest, int(room / cell), MOST_POSTINGS))
    width = max(5.5, 1.6 + inches(chosen) + cell * shown)
    title = tr(
        "Posting lists of {shown:,} of {total:,} tokens", shown=len(chosen), total=len(index)
    )
    ax = start(ax, title, (width, min(40, 1.2 + 0.38 * len(chosen))))
    for row, token in enumerate(chosen):
        _draw_list(ax, row, index[token], shown, (cell - 0.35) * 72)
    label_rows(ax, chosen)
    ax.set_xticks(range(1, shown + 1))
    ax.set_xlim(0.45, shown + 0.5 + 0.95 / cell)
    ax.spines["left"].set_visible(False)
    name_axes(ax, tr("place in the list"), tr("token"))
    return ax


def _draw_list(ax: Axes, row: int, postings: list[str], shown: int, room: float) -> None:
    places = range(1, len(postings[:shown]) + 1)
    ax.plot([0.45, max(0.45, len(places))], [row, row], color=BLUE, linewidth=1, zorder=0.8)
    lefts, fill = [place - 0.45 for place in places], paler(BLUE, 0.85)
    ax.barh([row] * len(places), 0.9, 0.74, lefts, color=fill, edgecolor=BLUE)
    style = {"size": FONT - 0.5, "va": "center", **as_typed()}
    for place, posting in zip(places, postings, strict=False):
        ax.text(place, row, label(posting, room), ha="center", color=INK, **style)
    if len(postings) > shown:
        more = tr("+ {hidden:,} more", hidden=len(postings) - shown)
        ax.text(shown + 0.52, row, more, color=GREY, **style)


def _tokens(index: dict[str, list[str]], tokens: int | Sequence[str]) -> list[str]:
    if not isinstance(tokens, Iterable):
        check_count("tokens", tokens)
        return sorted(index, key=lambda token: (-len(index[token]), token))[:tokens]
    chosen = []
    for wanted in [tokens] if isinstance(tokens, str) else map(records.text, tokens):
        found = [token for token in index if token.casefold() == wanted.casefold()]
        if not found:
            raise InputError.tr("The index has no token {token!r}.", token=wanted)
        chosen += found
    return chosen
