"""Compare two outputs, and put the first difference into words."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import islice
from typing import Any

MOST_ITEMS = 100_000  # an endless generator must not fill the memory
SEQUENCE = (list, tuple)


def plain(value: Any) -> Any:
    """The value as Python's literals can write it: a generator becomes a list, and so on."""
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        return f"<{value}>"
    if value is None or type(value) in (bool, int, float, str, bytes):
        return value
    if isinstance(value, Mapping):
        return {_frozen(plain(key)): plain(item) for key, item in value.items()}
    if isinstance(value, Set):
        return {_frozen(plain(item)) for item in value}
    if isinstance(value, Iterable) and not isinstance(value, str):
        items = [plain(item) for item in islice(value, MOST_ITEMS)]
        return tuple(items) if isinstance(value, tuple) else items
    return f"<{type(value).__name__}>"


def _frozen(value: Any) -> Any:
    if isinstance(value, SEQUENCE):
        return tuple(map(_frozen, value))
    if isinstance(value, dict | set):
        items = value.items() if isinstance(value, dict) else value
        return tuple(sorted(map(_frozen, items), key=repr))
    return value


def show(value: Any) -> str:
    """Like repr, but short, and with sets in order."""
    if isinstance(value, dict):
        text = "{" + ", ".join(f"{show(k)}: {show(v)}" for k, v in value.items()) + "}"
    elif isinstance(value, set) and value:
        text = "{" + ", ".join(sorted(map(show, value))) + "}"
    elif isinstance(value, SEQUENCE):
        text = ", ".join(map(show, value))
        text = f"[{text}]" if isinstance(value, list) else f"({text}{',' * (len(value) == 1)})"
    else:
        text = repr(value)
    return text if len(text) <= 200 else text[:197] + "..."


def same(a: Any, b: Any) -> bool:
    """Equal, but for rounding and for tuples against lists, which JSON does not tell apart."""
    if isinstance(a, SEQUENCE) and isinstance(b, SEQUENCE):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if _kind(a) == _kind(b) == "a number" and float in (type(a), type(b)):
        return max(abs(a), abs(b)) < 1e308 and math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-12)
    return _kind(a) == _kind(b) and bool(a == b)


def _kind(value: Any) -> str:
    kinds = {str: "text", int: "a number", float: "a number", tuple: "a list", bytes: "bytes"}
    return "None" if value is None else kinds.get(type(value), f"a {type(value).__name__}")


def _surplus(items: Iterable[Any], others: Iterable[Any]) -> list[Any]:
    """The items that find no partner among the others."""
    left, free = [], list(others)
    for item in items:
        partner = next((i for i, other in enumerate(free) if same(item, other)), None)
        if partner is None:
            left.append(item)
        else:
            del free[partner]
    return left


def pair_differences(expected: list[Any], got: list[Any], ordered: bool) -> Iterator[str]:
    """How a job's (key, value) records differ from the right ones."""
    if expected and not got:
        yield "Your job wrote nothing."
    wanted, found = _by_key(expected), _by_key(got)
    yield from _strays(wanted, found, "key")
    for key, values in wanted.items():
        if len(found[key]) != len(values):
            yield f"The key {show(key)} has {len(found[key])} record(s), not {len(values)}."
        if lost := _surplus(values, found[key]):
            instead = _surplus(found[key], values)[0]
            yield f"For the key {show(key)}, {_contrast(lost[0], instead)}"
    if ordered and not same(expected, got):
        yield _misplaced(expected, got, "record")


def value_differences(expected: Any, got: Any) -> Iterator[str]:
    """How a function's result differs from the right one."""
    if same(expected, got):
        return
    if got is None:
        yield "Your function returned None. Is a return or a yield missing?"
    if _kind(expected) == _kind(got) == "a dict":
        yield from _strays(expected, got, "key")
        key = next(key for key in expected if not same(expected[key], got[key]))
        yield f"For the key {show(key)}, {_contrast(expected[key], got[key])}"
    if _kind(expected) == _kind(got) == "a set":
        yield from _strays(sorted(expected, key=repr), sorted(got, key=repr), "item")
    if _kind(expected) == _kind(got) == "a list":
        yield from _missing_and_extra(_surplus(expected, got), _surplus(got, expected), "item")
        yield _misplaced(expected, got, "item")
    yield f"For the result, {_contrast(expected, got)}"


def _by_key(pairs: list[Any]) -> dict[Any, list[Any]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[_frozen(key)].append(value)
    return groups


def _strays(wanted: Any, found: Any, noun: str) -> Iterator[str]:
    missing, extra = [k for k in wanted if k not in found], [k for k in found if k not in wanted]
    return _missing_and_extra(missing, extra, noun)


def _missing_and_extra(missing: list[Any], extra: list[Any], noun: str) -> Iterator[str]:
    sentences = [f"The {noun} {show(item)} is missing." for item in missing[:1]]
    sentences += [f"The {noun} {show(item)} should not be there." for item in extra[:1]]
    if sentences:
        yield " ".join(sentences)


def _contrast(expected: Any, got: Any) -> str:
    kinds = f": {_kind(got)}, not {_kind(expected)}" if _kind(expected) != _kind(got) else ""
    return f"expected {show(expected)} but got {show(got)}{kinds}."


def _misplaced(expected: Any, got: Any, noun: str) -> str:
    at = list(map(same, expected, got)).index(False)
    return (
        f"The {noun}s are right, but their order is not: {noun} {at + 1} should be "
        f"{show(expected[at])}, and is {show(got[at])}."
    )
