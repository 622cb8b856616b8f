"""The table that sums up a run of many steps, with a row for each step in place of a panel."""

from typing import Any

from mrlab.messages import deferred, plural, tr
from mrlab.result.finished import FRAMEWORK, FinishedJob
from mrlab.runner.rounds import FinishedRounds, own_counters
from mrlab.trace.model import Recording, show
from mrlab.trace.views.sketch import texts
from mrlab.trace.views.steps import StepTrace
from mrlab.trace.views.table import Table

FIRST_ROWS, LAST_ROWS = 10, 5
MOST_COUNTERS = 3  # of the job's own
RECORDS = {
    deferred("Lines"): "Map input records",
    deferred("Map output"): "Map output records",
    deferred("Shuffled"): "Reduce input records",
    deferred("Groups"): "Reduce input groups",
}


def of_run(job: FinishedJob, steps: list[StepTrace]) -> Table:
    """The table of each step's counts. They come from the counters, so it needs no replay."""
    name, stop = steps[-1].job, None
    title = plural(len(steps), "{job}: {count} step", "{job}: {count} steps", job=name)
    if isinstance(job, FinishedRounds):
        title, stop = tr("{job}. {ending}", job=name, ending=job.ending()), job.counter
    own = sorted(own_counters(job), key=lambda counter: counter != stop)[:MOST_COUNTERS]
    places = _places(steps)
    rows = [
        [f"{n:,}" for n in (*place, *_counts(step, own))]
        for step, *place in zip(steps, *places.values(), strict=True)
    ]
    headings = [*places, *map(tr, RECORDS), tr("Output"), *map(": ".join, own)]
    note = tr(
        "The start of the run is drawn below. trace.steps[i] draws any step, counting from 0."
    )
    return Table(title, headings, _ends(rows), note, len(headings))


def _counts(step: StepTrace, own: list[tuple[str, str]]) -> list[int]:
    last = "Reduce output records" if step.run.step.reducers else "Map output records"
    counters = [(FRAMEWORK, name) for name in (*RECORDS.values(), last)] + own
    return [step.run.counters.get(group, {}).get(name, 0) for group, name in counters]


def of_key(key: Any, met: list[tuple[StepTrace, Recording]]) -> Table:
    """The table of one key's records in each step that has it."""
    places = _places([step for step, _ in met])
    rows = [
        [*map(str, place), f"{found.total('map'):,}", _output(found)]
        for (_, found), *place in zip(met, *places.values(), strict=True)
    ]
    title = tr("{title}, following the key {key}", title=met[-1][0].job, key=show(key))
    headings = [*places, tr("Map output"), tr("Output")]
    note = tr("The first and the last step are drawn below. trace.steps[i].follow(key) draws any.")
    return Table(title, headings, _ends(rows), note, len(headings) - 1)


def _output(followed: Recording) -> str:
    rows = followed.rows("output")
    if not rows:
        return tr("none")
    first, more = "\t".join(texts("output", rows[0])), followed.total("output") - 1
    return tr("(1 of {total:,})  {record}", total=more + 1, record=first) if more else first


def _places(steps: list[StepTrace]) -> dict[str, list[int]]:
    """The table's first columns: the round, the step, or both if they differ."""
    rounds, numbers = [step.round for step in steps if step.round], [step.number for step in steps]
    if not rounds:
        return {tr("Step"): numbers}
    return {tr("Round"): rounds} | ({} if rounds == numbers else {tr("Step"): numbers})


def _ends(rows: list[list[str]]) -> list[list[str]]:
    if len(rows) <= FIRST_ROWS + LAST_ROWS + 1:
        return rows
    return [*rows[:FIRST_ROWS], ["⋮"] + [""] * (len(rows[0]) - 1), *rows[-LAST_ROWS:]]
