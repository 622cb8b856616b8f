"""Read and write JSON as Python's own library does, with less work for each value."""

import json
from collections.abc import Callable, Sequence
from json import encoder
from typing import Any

from msgspec import Raw
from msgspec.json import Decoder

Quoter = Callable[[str], str]
ESCAPED: Quoter = encoder.encode_basestring_ascii
READABLE: Quoter = encoder.encode_basestring

strict_loads = Decoder().decode
_check_lines = Decoder(Raw).decode_lines


def loads(data: bytes) -> Any:
    """The value of JSON text. Python reads the few things that msgspec refuses, such as NaN."""
    try:
        return strict_loads(data)
    except ValueError:
        return json.loads(data.decode())


def holds_pairs(lines: bytes) -> bool:
    """Whether each line is two values with a tab between them. They are checked, and not built."""
    try:
        values = _check_lines(lines.replace(b"\t", b"\n"))
    except ValueError:
        return False
    return len(values) == 2 * lines.count(b"\n") == 2 * lines.count(b"\t")


_REFUSE = json.JSONEncoder().default  # raises the usual TypeError


def make_encoder(
    quote: Quoter, default: Callable[[Any], Any] = _REFUSE
) -> Callable[[Any, int], Sequence[str]]:
    """What json.dumps makes again for each call. `encoder(value, 0)` gives the text in pieces.

    Quicker libraries write other spaces and floats, and take sets, which would fail on Hadoop.
    """
    make: Any = encoder.c_make_encoder  # type: ignore[attr-defined]
    return make(None, default, quote, None, ": ", ", ", False, False, True)  # type: ignore[no-any-return]
