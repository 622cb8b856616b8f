"""A recording as rows of a table."""

from collections.abc import Iterator
from typing import Any

from mrlab.trace.model import Box, Recording, Row, counted

COLUMNS = {
    "input": ["task", "file", "line", "text"],
    "map": ["task", "line", "key", "value"],
    "combine": ["task", "key", "value"],
    "shuffle": ["reducer", "from_task", "key", "value"],
    "reduce": ["reducer", "key", "values"],
    "output": ["part", "key", "value"],
}
SUMMARY_COLUMNS = ["stage", "tasks", "records_in", "records_out", "note"]
LOAD_COLUMNS = ["reducer", "records", "keys", "output", "busiest_key", "its_records"]

Cells = tuple[Any, ...]


def stage_rows(recording: Recording, stage: str) -> Iterator[Cells]:
    for box in recording.stages.get(stage, []):
        for row in box.rows:
            yield _place(stage, box, row) + (row.key, row.value)


def _place(stage: str, box: Box, row: Row) -> Cells:
    match stage:
        case "input":
            return box.task, box.name
        case "map":
            return box.task, row.parents[0].key if row.parents else row.hook
        case "shuffle":
            return box.task, row.parents[0].task
        case "output":
            return (box.name,)
    return (box.task,)


def summary_rows(recording: Recording) -> Iterator[Cells]:
    stages, total = recording.stages, recording.total
    maps, records = len(stages["map"]), total("map")
    yield "map", maps, total("input"), records, "" if recording.reducers else "map-only"
    if "combine" in stages:
        yield "combine", maps, records, total("combine"), saving(recording)
    if recording.reducers:
        records, reducers = total("shuffle"), recording.reducers
        yield "shuffle", reducers, records, records, load(recording)
        calls = counted(total("reduce"), "group") if "reduce" in stages else "no reducer function"
        yield "reduce", reducers, records, total("output"), calls


def saving(recording: Recording) -> str:
    before, after = recording.total("map"), recording.total("combine")
    if after > before:
        return f"added {counted(after - before, 'record')}"
    return f"saved {counted(before - after, 'record')} ({1 - after / before if before else 0:.0%})"


def load(recording: Recording) -> str:
    loads = [box.total for box in recording.stages["shuffle"]]
    if len(loads) > 4:
        return f"load per reducer: {min(loads):,} to {max(loads):,}"
    return "load per reducer: " + " / ".join(f"{records:,}" for records in loads)


def load_rows(recording: Recording) -> Iterator[Cells]:
    stages = recording.stages
    for number, box in enumerate(stages.get("shuffle", [])):
        keys = stages["reduce"][number].total if "reduce" in stages else None
        busiest = recording.busiest.get(number, (None, 0))
        yield number, box.total, keys, stages["output"][number].total, *busiest
