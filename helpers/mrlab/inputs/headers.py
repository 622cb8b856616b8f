"""A hint for a mapper that needs a file's header, which only the first split has."""

import re

from mrlab.inputs import Text
from mrlab.messages import tr

LONGEST = 2**16  # bytes of a header that are looked at


def with_header_hint(failure: str, file: Text | None, start: int) -> str:
    """The message of a map task that read `file` from the byte `start` on.

    The sign is an error that quotes a cell of the file's first line, as KeyError: 'town' does.
    """
    if not (file and start):
        return failure
    with file.open() as stream:
        first_line = stream.readline(LONGEST).decode(errors="replace")
    cells = {cell.strip() for marks in (",;|\t", " ") for cell in _cut(first_line, marks)}
    error = failure.rpartition("Error: ")[2] if "Error: " in failure else ""
    missed = [name for name in re.findall(r"'([^'\n]+)'", error) if name in cells]
    if not missed:
        return failure
    hint = tr(
        "{name!r} is in the first line of {file}, and this task read a later split of the file. "
        "Only the first split has the header. Name the columns in the code, and skip the line "
        "that equals the header.",
        name=missed[0],
        file=file.name,
    )
    return f"{failure}\n{hint}"


def _cut(line: str, marks: str) -> list[str]:
    return re.split(f"[{marks}]", line.replace('"', ""))
