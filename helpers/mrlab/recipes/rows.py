"""Lines of two fields, as the recipes for counts and for documents read them."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from mrlab.errors import InputError, warn
from mrlab.inputs import Text, join_cells, rewritten
from mrlab.messages import plural, tr
from mrlab.recipes.headers import Layout, names_both

RESULT = "result.txt"  # the name of an earlier result, as an input
JSON_TEXT = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
JSON_FIELD = re.compile(rf"(?<![^\t\n]){JSON_TEXT}(?=[\t\n])")


class LineMessages(NamedTuple):
    no_first: str
    no_tab: str


class InputRow(NamedTuple):
    file: str
    line: int
    first: str
    rest: str

    @property
    def place(self) -> str:
        return tr("{file}, line {line}", file=self.file, line=self.line)


def is_result(file: Text) -> bool:
    """Whether a job wrote the file. If so, it has no header, title or total."""
    return file.uri == f"file:///{RESULT}"


def tidied(file: Text, layout: Layout) -> Text:
    """The file, less the quotes of a job's saved output and a header that names both fields."""
    file = rewritten(file, _normalised)
    if file.header_lines or is_result(file):
        return file
    if _is_json(file):
        file = rewritten(file, _unquoted)
    if not (header := _header(file, layout)):
        return file
    blank_out = partial(re.compile(b"(?m)^%s$" % re.escape(header)).sub, b"")
    return replace(rewritten(file, blank_out), header_lines=1)


def _normalised(lines: bytes) -> bytes:
    """The lines in NFC, so that equal words get equal bytes, and with no byte-order marks."""
    text = lines.decode().removeprefix("\ufeff").replace("\n\ufeff", "\n")
    return unicodedata.normalize("NFC", text).encode()


def _header(file: Text, layout: Layout) -> bytes | None:
    for line, row in split_lines(file):
        if not line.isspace():
            return line.rstrip("\n").encode() if names_both(row.first, row.rest, layout) else None
    return None


def _is_json(file: Text) -> bool:
    """Whether every key is JSON, as mrjob writes it: in quotes, and with \\u6708 for 月."""
    return all(JSON_FIELD.match(line) for line, _ in split_lines(file) if not line.isspace())


def _unquoted(lines: bytes) -> bytes:
    text = JSON_FIELD.sub(lambda field: join_cells([json.loads(field[0])]), lines.decode())
    return _normalised(text.encode(errors="replace"))


def split_lines(file: Text) -> Iterator[tuple[str, InputRow]]:
    with file.open() as lines:
        for number, line in enumerate(map(bytes.decode, lines), 1):
            first, _, rest = line.partition("\t")
            yield line, InputRow(file.name, number, first.strip(), rest.strip())


def read_rows(file: Text, messages: LineMessages) -> Iterator[InputRow]:
    skipped = -file.header_lines
    for line, row in split_lines(file):
        if "\t" in line and row.first:
            yield row
        elif line.isspace():
            skipped += 1
        else:
            message = messages.no_first if "\t" in line else messages.no_tab
            raise InputError.tr(message, place=row.place, line=row.first[:60])
    if skipped > 0:
        warn(
            plural(
                skipped,
                "{file}: skipped {count} blank line.",
                "{file}: skipped {count} blank lines.",
                file=file.name,
            )
        )
