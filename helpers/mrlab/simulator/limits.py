"""The largest input and line that the simulator takes. It keeps everything in memory."""

from collections.abc import Iterable
from pathlib import Path

from mrlab.errors import InputError
from mrlab.host.memory import MB
from mrlab.inputs import InputFile, Text
from mrlab.inputs.compression import unpacked_size
from mrlab.messages import deferred, tr

LARGEST_INPUT = 250 * MB
LONGEST_LINE = 10 * MB
USE_HADOOP = deferred('Run it with engine="hadoop".')


def check_size(files: Iterable[Path | Text]) -> None:
    """Refuse an input that is too large, before any of it is read into memory."""
    room = LARGEST_INPUT
    for file in files:
        room -= unpacked_size(file, room) if isinstance(file, Path) else file.size
        if room < 0:
            raise InputError.tr(
                "With {file}, the input comes to more than {limit} MB unpacked, which is the "
                "simulator's limit. {use_hadoop} There, a file may be larger than memory.",
                file=file if isinstance(file, Path) else file.name,
                limit=LARGEST_INPUT // MB,
                use_hadoop=tr(USE_HADOOP),
            )


def check_lines(files: Iterable[InputFile]) -> None:
    for file in files:
        if number := _first_long_line(file.data):
            raise InputError.tr(
                "{file}, line {number} is longer than {limit} MB, which is the simulator's "
                "limit. {use_hadoop}",
                file=file.name,
                number=number,
                limit=LONGEST_LINE // MB,
                use_hadoop=tr(USE_HADOOP),
            )


def _first_long_line(data: bytes) -> int | None:
    """The number of the first line that is too long. The search leaps as far as the limit."""
    start = 0
    while len(data) - start > LONGEST_LINE:
        end = data.rfind(b"\n", start, start + LONGEST_LINE + 1)
        if end < 0:
            return data.count(b"\n", 0, start) + 1
        start = end + 1
    return None
