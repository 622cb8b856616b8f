"""Do two runs agree, to the byte and to the record?"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest

from mrlab.errors import InputError
from mrlab.host.streams import line_blocks
from mrlab.messages import plural, tr
from mrlab.result import FRAMEWORK, Result, finished
from mrlab.result.finished import FinishedJob, FinishedStep
from mrlab.result.rows import text_rows
from mrlab.result.stored import Part, open_part
from mrlab.task.failure import excerpt

RECORD_COUNTERS = (
    "Map input records",
    "Map output records",
    "Combine input records",
    "Combine output records",
    "Reduce input groups",
    "Reduce input records",
    "Reduce output records",
)
BYTE_COUNTERS = ("Map output bytes", "Map output materialized bytes", "Reduce shuffle bytes")
# A combiner runs at each spill, so these follow the memory that Hadoop had.
SPILL_COUNTERS = ("Combine input records", "Combine output records", "Reduce input records")


@dataclass(frozen=True)
class Comparison:
    same: bool
    message: str

    def __bool__(self) -> bool:
        return self.same

    def __repr__(self) -> str:
        return self.message


def compare(first: Result, second: Result) -> Comparison:
    """True when every step's part files and record counters agree.

    Otherwise it shows the first difference. If either job is Java, only the rows of the output
    are compared, as text and in any order.
    """
    if not (isinstance(first, Result) and isinstance(second, Result)):
        raise InputError.tr("mrlab.compare() takes two results of mrlab.run().")
    return _compare_jobs(finished(first), finished(second))


def _compare_jobs(first: FinishedJob, second: FinishedJob) -> Comparison:
    if first.steps[-1].is_java or second.steps[-1].is_java:
        return _compare_rows(first.steps[-1], second.steps[-1])
    if len(first.steps) != len(second.steps):
        verdict = tr(
            "Different: {first} and {second} steps.",
            first=len(first.steps),
            second=len(second.steps),
        )
        return Comparison(False, verdict)
    notes = ""
    for number, (a, b) in enumerate(zip(first.steps, second.steps, strict=True), 1):
        left_out = SPILL_COUNTERS if _combined_again(a) or _combined_again(b) else ()
        for headline, in_a, in_b in _differences(number, a, b, left_out):
            sides = _sides((first.engine_label, in_a), (second.engine_label, in_b))
            return Comparison(False, f"{headline}\n{sides}")
        notes += _note(number, a, b)
    size = sum(step.output_size for step in first.steps)
    verdict = tr("Same: {size:,} bytes of part files, and the record counters.", size=size)
    return Comparison(True, verdict + notes)


def _sides(first: tuple[str, object], second: tuple[str, object]) -> str:
    """A line for each result: its name, and what it holds."""
    lines = [
        tr("first  ({name}): {found}", name=first[0], found=first[1]),
        tr("second ({name}): {found}", name=second[0], found=second[1]),
    ]
    return "\n".join(f"  {line}" for line in lines)


def _note(step: int, a: FinishedStep, b: FinishedStep) -> str:
    """A line on what differs but decides no verdict: a site may compress the shuffled bytes."""
    if _combined_again(a) or _combined_again(b):
        return "\n" + tr(
            "Step {step} spilled more than once, so its combiner was not counted.", step=step
        )
    for name in BYTE_COUNTERS:
        if (in_a := _count(a, name)) != (in_b := _count(b, name)):
            return "\n" + tr(
                "Step {step} differs only in its cost, {counter}: {first:,} and {second:,}.",
                step=step,
                counter=name,
                first=in_a,
                second=in_b,
            )
    return ""


def _compare_rows(first: FinishedStep, second: FinishedStep) -> Comparison:
    """Whether the rows agree as text, in any order. Java writes no JSON, and so sorts otherwise."""
    a, b = list(text_rows(first)), list(text_rows(second))
    in_a, in_b = Counter(a), Counter(b)
    if in_a != in_b:
        return Comparison(False, _row_difference(first, second, in_a, in_b))
    verdict = plural(
        len(a), "Same rows: {count} row, as text.", "Same rows: {count} rows, as text."
    )
    if a == b:
        verdict = tr("{verdict} The order is the same too.", verdict=verdict)
    else:
        verdict = tr("{verdict} Their order differs.", verdict=verdict)
    return Comparison(True, verdict + "\n" + tr("Part files and counters were not compared."))


def _row_difference(
    first: FinishedStep, second: FinishedStep, a: Counter[str], b: Counter[str]
) -> str:
    """The first row that one has more often, beside the other's spare row of that key."""
    row = min((a - b) | (b - a))
    key = row.partition("\t")[0]
    sides = []
    for step, rows, own in [(first, a, a - b), (second, b, b - a)]:
        near = min((each for each in own if each.partition("\t")[0] == key), default=row)
        shown = plural(rows[near], "has {row}", "has {row} {count} times", row=excerpt(near))
        name = step.step.program.file.class_name
        sides.append((name, shown if rows[near] else tr("lacks {row}", row=excerpt(near))))
    headline = tr(
        "Different rows, as text and in any order ({first:,} and {second:,} rows):",
        first=a.total(),
        second=b.total(),
    )
    return f"{headline}\n{_sides(*sides)}"


def _differences(
    step: int, a: FinishedStep, b: FinishedStep, left_out: tuple[str, ...]
) -> Iterator[tuple[str, object, object]]:
    if a.output.keys() != b.output.keys():
        headline = tr("Different in step {step}, number of part files:", step=step)
        yield headline, len(a.output), len(b.output)
    for name in a.output:
        pairs = enumerate(zip_longest(_lines(a.output[name]), _lines(b.output[name])), 1)
        if found := next(((n, x, y) for n, (x, y) in pairs if x != y), None):
            number, x, y = found
            headline = tr(
                "Different in step {step}, {part}, line {number}:",
                step=step,
                part=name,
                number=number,
            )
            yield headline, _show(x), _show(y)
    for name in RECORD_COUNTERS:
        if name not in left_out and _count(a, name) != _count(b, name):
            headline = tr("Different in step {step}, {counter}:", step=step, counter=name)
            yield headline, _count(a, name), _count(b, name)


def _lines(part: Part) -> Iterator[bytes]:
    return chain.from_iterable(block.splitlines(True) for block in line_blocks(open_part(part)))


def _show(line: bytes | None) -> str:
    return tr("the end of the file") if line is None else excerpt(line.decode(errors="replace"))


def _count(step: FinishedStep, name: str) -> int:
    return step.counters.get(FRAMEWORK, {}).get(name, 0)


def _combined_again(step: FinishedStep) -> bool:
    # With one spill, a shuffled record reaches disk at most twice: once on each side.
    spilled_again = _count(step, "Spilled Records") > 2 * _count(step, "Reduce input records")
    return spilled_again and _count(step, "Combine input records") > 0
