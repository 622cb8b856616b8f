"""Run a finished step again under a recorder, and link each row to the rows that it came from."""

import os
from collections import defaultdict
from collections.abc import Collection
from contextlib import redirect_stderr, redirect_stdout
from itertools import groupby, islice
from pathlib import Path, PurePath

from mrlab.errors import InputError
from mrlab.inputs import InputFile
from mrlab.result import StepResult, part_name
from mrlab.simulator import run_step
from mrlab.simulator.settings import read_settings
from mrlab.simulator.sort import merge, sort
from mrlab.simulator.splits import Split, split_input
from mrlab.trace.model import Box, Recording, Row, show
from mrlab.trace.recorder import Inbox, Recorder


def replay(run: StepResult, watched: Collection[str] | None = None) -> Recording:
    """`watched` holds the labels of the only keys to record."""
    step, inputs = run._step, run._inputs
    if not all(isinstance(file, InputFile) for file in inputs):
        raise InputError(
            f"There is no trace of {step}: it read its input in place on HDFS, and a trace is a "
            "replay in the simulator. Run the job on a local copy of the input, or on a sample."
        )
    settings = read_settings(step)
    splits = split_input(inputs, settings.maps, settings.min_split_size)
    # The student saw the job's prints and warnings when it ran.
    with (
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
    ):
        recorder = Recorder(step, settings, len(splits), watched)
        again = run_step(step, inputs, recorder)
        stages = _stages(recorder, splits)
    followed = [row for box in stages["map"] for row in box.rows] if watched else []
    return Recording(
        step,
        stages,
        recorder.sent,
        {number: inbox.busiest for number, inbox in enumerate(recorder.inboxes) if inbox.tally},
        {row.raw[0]: settings.partitioner(row.raw[0]) for row in followed},
        settings.reduces,
        again.parts == run.parts,
    )


def _stages(recorder: Recorder, splits: list[Split]) -> dict[str, list[Box]]:
    mapped = [_yielded(recorder, "mapper", split.number) for split in splits]
    stages = {"input": [_lines(recorder, split, mapped[split.number]) for split in splits]}
    stages["map"] = last = mapped
    if recorder.inboxes:
        if recorder.step.has("combiner"):
            stages["combine"] = [_combined(recorder, box) for box in mapped]
        stages["shuffle"] = last = [
            _shuffled(recorder, number, inbox) for number, inbox in enumerate(recorder.inboxes)
        ]
    if recorder.inboxes and recorder.step.has("reducer"):
        stages["reduce"] = [_grouped(box, recorder.inboxes[box.task]) for box in last]
        return stages | {"output": [_reduced(recorder, box) for box in stages["reduce"]]}
    return stages | {"output": [_copied(box) for box in last]}


def _yielded(recorder: Recorder, phase: str, task: int) -> Box:
    name = part_name(task) if phase == "reducer" else f"map task {task}"
    return Box(name, task, recorder.rows[phase, task], recorder.totals[phase, task])


def _lines(recorder: Recorder, split: Split, mapped: Box) -> Box:
    """A split's first lines, or those that gave the watched key."""
    numbered, total = enumerate(split.lines(), 1), split.line_count()
    wanted = {row.source for row in mapped.rows}
    if recorder.watched:
        chosen, total = (
            [pair for pair in numbered if pair[0] in wanted],
            recorder.lines[mapped.task],
        )
    else:
        chosen = list(islice(numbered, recorder.map_share))
    before = split.lines_before()
    lines: dict[object, Row] = {
        number: Row(before + number, line.decode(errors="replace"), split.number)
        for number, line in chosen
    }
    for row in mapped.rows:
        row.parents = [lines[row.source]] if row.source in lines else []
    return Box(PurePath(split.file.name).name, split.number, list(lines.values()), total)


def _combined(recorder: Recorder, mapped: Box) -> Box:
    return _linked(_yielded(recorder, "combiner", mapped.task), mapped)


def _reduced(recorder: Recorder, groups: Box) -> Box:
    if not groups.total:  # Hadoop never listens to a reducer that had no input
        return Box(part_name(groups.task), groups.task, [], 0)
    return _linked(_yielded(recorder, "reducer", groups.task), groups)


def _linked(box: Box, before: Box) -> Box:
    """A row comes from the key that its call was given. A hook's row is matched by its own key."""
    by_label = defaultdict(list)
    for row in before.rows:
        by_label[show(row.key)].append(row)
    for row in box.rows:
        row.parents = by_label[show(row.key) if row.hook else str(row.source)]
    return box


def _shuffled(recorder: Recorder, reducer: int, inbox: Inbox) -> Box:
    """The simulator's own sort and merge, on rows in place of values."""
    comparator = recorder.settings.comparator
    by_task = defaultdict(list)
    for _, row in inbox.kept:
        by_task[row.task].append(row)
    runs = [
        [(row.raw[0], [row]) for row in rows]  # a combiner's output is not sorted again
        if recorder.step.has("combiner")
        else sort(_by_key(rows), comparator)
        for _, rows in sorted(by_task.items())
    ]
    merged = (row for _, rows in merge(runs, comparator) for row in rows)  # type: ignore[arg-type]
    rows = [_copy(row, reducer) for row in islice(merged, inbox.limit)]  # type: ignore[arg-type]
    return Box(f"reducer {reducer}", reducer, rows, inbox.tally.total())


def _by_key(rows: list[Row]) -> dict[bytes, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.raw[0]].append(row)
    return groups


def _grouped(shuffled: Box, inbox: Inbox) -> Box:
    """As mrjob does it: one call for each stretch of equal decoded keys."""
    groups = []
    for key, stretch in groupby(shuffled.rows, lambda row: row.key):
        rows = list(stretch)
        groups.append(Row(key, [row.value for row in rows], shuffled.task, parents=rows))
    if len(shuffled.rows) == shuffled.total:
        return Box(shuffled.name, shuffled.task, groups, len(groups))
    last = groups[-1]
    if len(last.value) < inbox.tally[show(last.key)]:
        last.value.append(...)  # the sample ends inside this group
    return Box(shuffled.name, shuffled.task, groups, max(len(groups), len(inbox.tally)))


def _copied(box: Box) -> Box:
    """With no reducer to call, the records are the part file."""
    return Box(part_name(box.task), box.task, [_copy(row, box.task) for row in box.rows], box.total)


def _copy(row: Row, task: int) -> Row:
    return Row(row.key, row.value, task, row.raw, parents=[row])
