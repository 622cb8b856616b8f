"""The named exercises' input: .csv and .xlsx tables, and checks made before any job starts."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mrlab.errors import InputError, warn
from mrlab.inputs import InputFile, decode, input_file, join_cells, read_bytes, read_file

HEADER_IDS = {"id", "docid", "doc_id", "post_id", "song_id", "编号", "序号"}


class Row(NamedTuple):
    place: str  # file and line, for messages
    first: str
    rest: str


def read_text(path: Path, encoding: str) -> InputFile:
    """A text file as it is, or all the cells below a table's header."""
    if _table_kind(path):
        return _as_lines(path, *_read_cells(path, encoding))
    return read_file(path, encoding)


def read_table(path: Path, encoding: str) -> InputFile:
    """A text file as it is, or the two columns of a table."""
    if not _table_kind(path):
        return read_file(path, encoding)
    rows, header = _read_cells(path, encoding)
    _check_columns(path, rows, header)
    return _as_lines(path, rows, header)


def _table_kind(path: Path) -> str | None:
    kind = Path(path.name.lower().removesuffix(".gz")).suffix
    return kind if kind in (".csv", ".xlsx") else None


def _as_lines(path: Path, rows: list[list[str]], header: int) -> InputFile:
    """A blank line stands for the header, so that line numbers stay those of the user's rows."""
    text = "\n" * (header + 1) + "".join(join_cells(row) + "\n" for row in rows[header + 1 :])
    return replace(input_file(path, text), header_lines=header + 1)


def _read_cells(path: Path, encoding: str) -> tuple[list[list[str]], int]:
    """The rows, less any empty columns, and the index of the header row."""
    import pandas as pd

    # Every cell stays as typed: pandas would make 007 a number and null a missing value.
    as_typed: dict[str, Any] = {"header": None, "dtype": str, "na_filter": False}
    data, kind = read_bytes(path), _table_kind(path)
    try:
        if kind == ".xlsx":
            frame = pd.read_excel(io.BytesIO(data), engine="openpyxl", **as_typed)
        else:
            text = io.StringIO(decode(data, str(path), encoding), newline=None)
            frame = pd.read_csv(text, skip_blank_lines=False, **as_typed)
    except (ValueError, KeyError, zipfile.BadZipFile) as error:
        raise InputError(
            f"Can't read {path} as a {kind} table that starts with its header row: "
            f"{str(error).strip()}"
        ) from None
    columns = [column for column in frame if any(frame[column].str.strip())]
    rows = [[cell.strip() for cell in row] for row in frame[columns].to_numpy().tolist()]
    return rows, next((number for number, row in enumerate(rows) if any(row)), 0)


def _check_columns(path: Path, rows: list[list[str]], header: int) -> None:
    names = rows[header] if rows else []
    if len(names) != 2 or not all(names):
        raise InputError(
            f"{path}, line {header + 1}: the header row must name exactly two columns, "
            f"but it reads {names}. In a .csv file, commas separate them."
        )
    if any(name.isdecimal() for name in names):
        raise InputError(
            f"{path}, line {header + 1}: {names} looks like data, but a table's first row is its "
            "header. Add a row that names the two columns."
        )


def check_counts(files: Sequence[InputFile]) -> list[InputFile]:
    """Files of `word<TAB>count`."""
    files = [_in_nfc(file) for file in files]
    for row in _rows(files, "word", "count"):
        if not re.fullmatch(r"-?[0-9]+", row.rest):
            raise InputError(
                f"{row.place}: the count {row.rest[:60]!r} is not a whole number written in "
                "digits alone. If this line is a header, delete it."
            )
    return files


def check_documents(files: Sequence[InputFile]) -> list[InputFile]:
    """Files of `id<TAB>text`."""
    files = [_in_nfc(file) for file in files]
    seen: dict[str, str] = {}
    tabbed = []
    for row in _rows(files, "id", "text"):
        if row.first in seen:
            raise InputError(
                f"{row.place}: the id {row.first!r} is already used at {seen[row.first]}."
            )
        seen[row.first] = row.place
        if "\t" in row.rest:
            tabbed.append(row.place)
    _check_header(seen)
    if tabbed:
        warn(
            f"{len(tabbed):,} line(s) hold more than one tab, first {tabbed[0]}. "
            "All that follows the first tab was read as text."
        )
    return files


def _check_header(places: dict[str, str]) -> None:
    """A text file has no header, so one that looks like it would be counted as a document."""
    for name, place in places.items():
        if name.lower() in HEADER_IDS:
            raise InputError(f"{place}: {name!r} looks like a header, not an id. Delete the line.")
    unnumbered = [name for name in places if not re.search(r"\d", name)]
    if len(places) > 2 and unnumbered == [next(iter(places))]:
        name = unnumbered[0]
        warn(f"{places[name]} was read as a document named {name!r}. Delete it if it is a header.")


def _in_nfc(file: InputFile) -> InputFile:
    return replace(file, data=unicodedata.normalize("NFC", file.data.decode()).encode())


def _rows(files: Sequence[InputFile], first_name: str, rest_name: str) -> Iterator[Row]:
    for file in files:
        skipped = 0
        for number, data in enumerate(io.BytesIO(file.data), 1):
            line, place = data.decode(), f"{file.name}, line {number}"
            first, tab, rest = line.partition("\t")
            if line.isspace():
                skipped += 1
            elif not tab:
                raise InputError(
                    f"{place}: no tab in {line.strip()[:60]!r}. "
                    f"Each line must be {first_name}<TAB>{rest_name}."
                )
            elif not first.strip():
                raise InputError(f"{place}: there is no {first_name} before the tab.")
            else:
                yield Row(place, first.strip(), rest.strip())
        if skipped > file.header_lines:
            warn(f"{file.name}: skipped {skipped - file.header_lines:,} blank line(s).")
