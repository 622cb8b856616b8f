"""A recording as rows of a table."""

from collections.abc import Iterator
from typing import Any

from mrlab.messages import tr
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
    yield "map", maps, total("input"), records, "" if recording.step.reducers else tr("map-only")
    if "combine" in stages:
        yield "combine", maps, records, total("combine"), _saving(recording)
    if recording.step.reducers:
        records, reducers = total("shuffle"), recording.step.reducers
        note = tr("load per reducer: {loads}", loads=loads(recording))
        yield "shuffle", reducers, records, records, note
        calls = recording.amount("reduce") if "reduce" in stages else tr("no reducer function")
        yield "reduce", reducers, records, total("output"), calls


def _saving(recording: Recording) -> str:
    before, after = recording.total("map"), recording.total("combine")
    change = counted(abs(before - after))
    if after > before:
        return tr("added {records}", records=change)
    return tr("saved {records} ({share:.0%})", records=change, share=saved_share(recording))


def saved_share(recording: Recording) -> float:
    before = recording.total("map")
    return 1 - recording.total("combine") / before if before else 0


def loads(recording: Recording) -> str:
    records = [box.total for box in recording.stages["shuffle"]]
    if len(records) > 4:
        return tr("{least:,} to {most:,}", least=min(records), most=max(records))
    return " / ".join(f"{each:,}" for each in records)


def load_rows(recording: Recording) -> Iterator[Cells]:
    stages = recording.stages
    for number, box in enumerate(stages.get("shuffle", [])):
        keys = stages["reduce"][number].total if "reduce" in stages else None
        busiest = recording.busiest.get(number, (None, 0))
        yield number, box.total, keys, stages["output"][number].total, *busiest
