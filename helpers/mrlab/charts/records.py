"""Read a result, a recipe's or a student's own, as counts, weights or posting lists."""

import math
from collections import defaultdict
from collections.abc import Mapping
from numbers import Real
from typing import Any, NoReturn

import pandas as pd

from mrlab.errors import InputError
from mrlab.messages import tr
from mrlab.result import StepResult
from mrlab.task.failure import excerpt
from mrlab.trace.model import show

Weights = dict[str, dict[str, float]]  # document, then word


def text(value: Any) -> str:
    return value if isinstance(value, str) else show(value)


def ranked(values: Mapping[str, float]) -> list[tuple[str, float]]:
    return sorted(values.items(), key=lambda pair: (-pair[1], pair[0]))


def counts(result: Any) -> list[tuple[str, float]]:
    """(word, total), highest first, from (word, count) or a sorting step's (count, word)."""
    pairs = pairs_of(result)
    if not all(is_number(value) for _, value in pairs):
        if not all(is_number(key) and isinstance(value, str) for key, value in pairs):
            refuse("(word, count)", next(pair for pair in pairs if not is_number(pair[1])))
        pairs = [(word, count) for count, word in pairs]
    totals: dict[str, float] = defaultdict(int)
    for word, count in pairs:
        totals[text(word)] += count
    return ranked(totals)


def weights(result: Any) -> Weights:
    """The weights, from (id, {word: weight}), (id, [(word, weight)]) or ((id, word), weight)."""
    table: Weights = defaultdict(dict)
    for key, value in pairs_of(result):
        doc, terms = (key[0], [(key[1], value)]) if is_pair(key) else (key, value)
        terms = list(terms.items()) if isinstance(terms, dict) else terms
        if is_term(terms):
            terms = [terms]
        if not isinstance(terms, list | tuple) or not all(map(is_term, terms)):
            refuse(tr("(id, {word: weight}) or ((id, word), weight)"), (key, value))
        table[text(doc)].update((text(word), weight) for word, weight in terms)
    return dict(sorted(table.items()))


def document(table: Weights, wanted: Any) -> str:
    """A document's id as the table spells it. None means the first."""
    name = next(iter(table)) if wanted is None else text(wanted)
    if name not in table:
        some = tr(", ").join(map(repr, list(table)[:3]))
        raise InputError.tr(
            "The result has no words for a document {name!r}. Try {others}.", name=name, others=some
        )
    return name


def posting_lists(result: Any) -> dict[str, list[str]]:
    """Each token's postings as text, from (token, [posting, ...]). A posting starts with an id."""
    lists: dict[str, list[str]] = defaultdict(list)
    for token, postings in pairs_of(result):
        if not isinstance(postings, list | tuple | dict):
            refuse("(token, [id, ...])", (token, postings))
        lists[text(token)] += map(_posting, postings)
    return dict(lists)


def _posting(posting: Any) -> str:
    """A posting as text: its id, and its title if it has one."""
    if not isinstance(posting, list | tuple) or not posting:
        return text(posting)
    return " ".join(
        [text(posting[0]), *(field for field in posting[1:2] if isinstance(field, str))]
    )


def pairs_of(result: Any) -> list[tuple[Any, Any]]:
    """The (key, value) pairs of a result, a dict, a DataFrame or a list."""
    if isinstance(result, StepResult):
        return result.pairs
    if isinstance(result, Mapping | pd.Series):
        return list(result.items())
    if isinstance(result, pd.DataFrame) and result.shape[1] in (2, 3):
        rows = result.itertuples(index=False, name=None)
        return [(row[0] if len(row) == 2 else row[:2], row[-1]) for row in rows]
    if isinstance(result, list | tuple) and all(map(is_pair, result)):
        return [(key, value) for key, value in result]
    raise InputError.tr(
        "A chart takes what mrlab.run() returned, or (key, value) pairs in a list, a dict or a "
        "DataFrame. This {type} is not that.",
        type=type(result).__name__,
    )


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def is_pair(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2


def is_term(value: Any) -> bool:
    """Whether a value is (name, number)."""
    return is_pair(value) and is_number(value[1])


def refuse(shape: str, pair: tuple[Any, Any]) -> NoReturn:
    raise InputError.tr(
        "This chart needs pairs like {shape}, but one is {pair}.", shape=shape, pair=excerpt(pair)
    )
