"""The sentences that go with a trace."""

from functools import reduce

from mrlab.messages import deferred, plural, tr
from mrlab.planning.phases import Phase
from mrlab.trace.frames import loads, saved_share
from mrlab.trace.model import Recording, counted
from mrlab.trace.views.sketch import SAMPLE, Sketch


def paragraph(sentences: list[str]) -> str:
    """The sentences, joined as the language does it: Chinese puts no space between them."""
    return reduce(lambda a, b: tr("{sentence} {next}", sentence=a, next=b), sentences or [""])


def caveats(recording: Recording, cluster: str | None) -> list[str]:
    """Notes on how the replay may differ from the run."""
    notes = []
    if cluster:
        notes.append(tr("This is the simulator's replay of a run on {cluster}.", cluster=cluster))
    if not recording.repeatable:
        notes.append(
            tr(
                "The replay wrote other part files than the run did: the job depends on chance, "
                "the time or the order of values."
            )
        )
    return notes


def notes(sketch: Sketch, recording: Recording, cluster: str | None) -> list[str]:
    """The notes below a drawn step: whether it is a sample, and the caveats."""
    sample = tr(
        "A sample: the first {rows} rows of each task. The counts are exact, and a band's "
        "width is the number of records that it carries.",
        rows=SAMPLE,
    )
    return ([] if sketch.whole else [sample]) + caveats(recording, cluster)


def first_rows(recording: Recording, stage: str) -> str:
    return tr(
        "These are the first rows of each task: {kept:,} of the {total:,} in the {stage} stage "
        "of {step}.",
        kept=len(recording.rows(stage)),
        total=recording.total(stage),
        stage=stage,
        step=recording.step,
    )


def route(followed: Recording) -> list[str]:
    """Sentences that say why a key went to its reducer."""
    if not followed.step.reducers:
        return [tr("The step is map-only, so each record stays with its map task.")]
    if not followed.hashes:
        return [tr("A combiner made this key, and its output is not partitioned again.")]
    keys = list(followed.hashes.items())
    if followed.step.samples_ranges:
        key, number = keys[0]
        return [tr("{key} lies in the range of reducer {number}.", key=_brief(key), number=number)]
    if len(set(followed.hashes.values())) == 1:
        keys = keys[:1]
    reasons = [_hashing(followed, _brief(key), number) for key, number in keys[:2]]
    if len(keys) > 2:
        reasons.append(tr("And so on: the key has several fields, and all are hashed."))
    return reasons


def _hashing(followed: Recording, key: str, number: int) -> str:
    fields = followed.step.conf.get("mapreduce.partition.keypartitioner.options")
    by_field = "KeyFieldBased" in followed.step.conf.get("mapred.partitioner.class", "")
    return tr(
        "hash({key}) = {hash}, and {hash} % {reducers} = {reducer}, "
        "so it goes to reducer {reducer}.",
        key=tr("{fields} of {key}", fields=fields, key=key) if by_field and fields else key,
        hash=number,
        reducers=followed.step.reducers,
        reducer=number % followed.step.reducers,
    )


def journey(followed: Recording) -> list[str]:
    """Sentences that tell one key's way from the input to the output."""
    sentences = {
        (False, False): deferred("{records}."),
        (True, False): deferred("{records} from {lines}."),
        (False, True): deferred("{records}, combined into {combined:,}."),
        (True, True): deferred("{records} from {lines}, combined into {combined:,}."),
    }
    lines, combines = followed.total("input"), "combine" in followed.stages
    start = tr(
        sentences[lines > 0, combines],
        records=followed.amount("map"),
        lines=followed.amount("input"),
        combined=combines and followed.total("combine"),
    )
    parts = [box.name for box in followed.stages["output"] if box.total]
    files = tr(", ").join(parts[:3] + ["…"] * (len(parts) > 3))
    end = tr("Its output is in {files}.", files=files)
    return [start, *route(followed), end if parts else tr("It leads to no output of its own.")]


def _combining(recording: Recording) -> str:
    before, after = recording.total("map"), recording.total("combine")
    change = counted(abs(before - after))
    if after > before:
        return tr("It added {records}, and left {left:,} to send.", records=change, left=after)
    return tr(
        "It saved {records} ({share:.0%}), and left {left:,} to send.",
        records=change,
        share=saved_share(recording),
        left=after,
    )


def _brief(key: bytes) -> str:
    text = key.decode(errors="replace").replace("\t", " ⇥ ")
    return text if len(text) <= 30 else text[:29] + "…"


def explain(recording: Recording, stage: str) -> str:
    """What happens in a stage, with this run's numbers."""
    total, tasks = recording.total(stage), len(recording.stages[stage])
    amount = recording.amount(stage)
    match stage:
        case "input":
            return tr(
                "The input, {lines}, is cut into {splits}. Each split gets a map task of its own.",
                lines=amount,
                splits=plural(tasks, "{count} split", "{count} splits"),
            )
        case "map" if not recording.step.has(Phase.MAPPER):
            return tr(
                "The step has no mapper, so each line passes on as it is: {records}.",
                records=amount,
            )
        case "map":
            return tr(
                "Each task calls the mapper once for each line. In all it yields {records}.",
                records=amount,
            )
        case "combine":
            calls = tr("Inside each map task, the combiner is called once for each key.")
            return paragraph([calls, _combining(recording)])
        case "shuffle":
            return tr(
                "Each record goes to reducer hash(key) % {reducers}, and arrives sorted by key. "
                "The load per reducer: {loads}.",
                reducers=tasks,
                loads=loads(recording),
            )
        case "reduce":
            return tr(
                "The reducer is called once for each key, with all its values: {calls}.",
                calls=plural(total, "{count} call", "{count} calls"),
            )
    files = plural(tasks, "{count} file", "{count} files")
    if recording.step.reducers:
        return tr(
            "Each reducer writes one part file: {records} in {files}.", records=amount, files=files
        )
    return tr(
        "Each map task writes one part file: {records} in {files}.", records=amount, files=files
    )
