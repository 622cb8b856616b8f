"""All that is known of a finished run. Engines make these, and users see them as a `Result`."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from mrjob.protocol import PickleProtocol, PickleValueProtocol

from mrlab.errors import JobError
from mrlab.host.memory import MB, fewer_collections
from mrlab.host.patching import silence
from mrlab.host.streams import line_blocks
from mrlab.inputs import Input, InputFile, LargeFile, Text
from mrlab.messages import plural, tr
from mrlab.planning.javafile import JavaFile
from mrlab.planning.plan import Step
from mrlab.result.stored import Part, is_fetched, open_part, size_of
from mrlab.task.failure import excerpt

if TYPE_CHECKING:
    import pandas as pd

Pairs = list[tuple[Any, Any]]

FRAMEWORK = "Map-Reduce Framework"  # Hadoop's name for the group of its record counters
SEQUENCE_FILE = re.compile(rb"SEQ[\x01-\x06]")  # how Hadoop's binary format begins


def part_name(number: int) -> str:
    return f"part-{number:05d}"


@dataclass(frozen=True, eq=False)
class FinishedStep:
    step: Step
    inputs: Sequence[Input]
    output: Mapping[str, Part]  # its part files, by name
    counters: dict[str, dict[str, int]]
    job_id: str | None = None  # only Hadoop gives one

    @property
    def is_java(self) -> bool:
        return isinstance(self.step.program.file, JavaFile)

    @property
    def is_fetched(self) -> bool:
        """Whether all its output is in memory."""
        return all(map(is_fetched, self.output.values()))

    @property
    def output_size(self) -> int:
        return sum(map(size_of, self.output.values()))

    @cached_property
    def parts(self) -> dict[str, bytes]:
        return {name: bytes(part) for name, part in self.output.items()}

    @cached_property
    def pairs(self) -> Pairs:
        return self.decode(self.parts)

    def blocks(self) -> Iterator[dict[str, bytes]]:
        """Its output, some lines of one part at a time."""
        for name, part in self.output.items():
            yield from ({name: block} for block in line_blocks(open_part(part)))

    def batches(self) -> Iterator[Pairs]:
        """Its pairs, without fetching more of them than memory can hold."""
        return iter([self.pairs]) if self.is_fetched else map(self.decode, self.blocks())

    def decode(self, parts: dict[str, bytes]) -> Pairs:
        files = parts.items()
        if self.is_java:
            return [pair for name, data in files for pair in self._read_text(name, data)]
        with fewer_collections(), self._with_job_classes():
            return [self._read(name, line) for name, data in files for line in data.splitlines()]

    def _read_text(self, part: str, data: bytes) -> Pairs:
        """A Java job's pairs. Only a line feed ends a row, so no two outputs read the same."""
        with suppress(UnicodeDecodeError):
            if not SEQUENCE_FILE.match(data):
                lines = io.BytesIO(data)
                return [self.step.read_output(line.removesuffix(b"\n")) for line in lines]
        raise JobError.tr(
            "{part} of {step} is not text in UTF-8, so it has no rows to show or compare. It "
            "may be compressed, or a SequenceFile. `.parts` has the bytes.",
            part=part,
            step=self.step,
        )

    @contextmanager
    def _with_job_classes(self) -> Iterator[None]:
        """Load the job again if pickle may need its classes. A later job has replaced them."""
        file, protocol = self.step.program.file, getattr(self.step.read_output, "__self__", None)
        if isinstance(protocol, PickleProtocol | PickleValueProtocol) or "pickle" in file.imports:
            with silence(), file.blamed(), file.loaded():
                yield
        else:
            yield

    def _read(self, part: str, line: bytes) -> tuple[Any, Any]:
        try:
            return self.step.read_output(line)
        except Exception as error:
            raise JobError.tr(
                "{part} of {step} holds {line}, which the job's protocol can't read. On "
                "Hadoop, all that a task prints is output. `.parts` has the bytes.",
                part=part,
                step=self.step,
                line=excerpt(line.decode(errors="replace")),
            ) from error

    def as_inputs(self) -> list[Text]:
        folder = f"step-{self.step.index + 1}"
        return [_as_input(f"{folder}/{name}", part) for name, part in self.output.items()]

    def size(self) -> str:
        files = plural(len(self.output), "{count} part file", "{count} part files")
        if not self.is_fetched:
            return tr("{size:,.1f} MB in {files}, in HDFS", size=self.output_size / MB, files=files)
        records = sum(data.count(b"\n") for data in self.parts.values())
        return plural(
            records, "{count} record in {files}", "{count} records in {files}", files=files
        )


def _as_input(name: str, part: Part) -> Text:
    if isinstance(part, bytes) or part.is_fetched:
        return InputFile(name, f"file:///{name}", bytes(part))
    return LargeFile(name, f"file:///{name}", part.read, part.size, place=part.place)


class Table(NamedTuple):
    """How a job's pairs become tidy rows."""

    columns: tuple[str, ...] = ("key", "value")
    rows: Callable[[Pairs], list[Any]] = list


@dataclass(frozen=True, eq=False)
class FinishedJob:
    steps: list[FinishedStep]
    cluster: str | None = None  # None: the simulator
    table: Table = Table()
    cluster_label: str = ""  # its name in the user's language

    @property
    def job_ids(self) -> list[str]:
        return [step.job_id for step in self.steps if step.job_id]

    @property
    def engine_name(self) -> str:
        """Where the job ran. Programs compare this, so it is the same in every locale."""
        return self.cluster or "the simulator"

    @property
    def engine_label(self) -> str:
        return self.cluster_label or self.cluster or tr("the simulator")

    def rows(self) -> list[Any]:
        with fewer_collections():
            return self.table.rows(self.steps[-1].pairs)

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.rows(), columns=list(self.table.columns))

    def summary(self) -> str:
        last = self.steps[-1]
        job, size = last.step.program.file.class_name, last.size()
        if not self.cluster:
            return tr("{job}, run by the simulator: {size}", job=job, size=size)
        if ids := ", ".join(self.job_ids):
            return tr(
                "{job}, run by {cluster} ({ids}): {size}",
                job=job,
                cluster=self.engine_label,
                ids=ids,
                size=size,
            )
        return tr("{job}, run by {cluster}: {size}", job=job, cluster=self.engine_label, size=size)
