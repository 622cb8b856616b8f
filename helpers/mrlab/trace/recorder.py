"""The observer of a replay. It counts every record, and keeps the first few."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from mrlab import options
from mrlab.plan import Step
from mrlab.simulator.context import Hook
from mrlab.simulator.settings import Settings
from mrlab.simulator.streaming import Pair
from mrlab.trace.model import Row, show

KEPT = 10_000  # rows of one stage, shared out among its tasks
MEMO_SIZE = 100_000


def share(tasks: int) -> int:
    return max(1, KEPT // max(1, tasks))


class Key(NamedTuple):
    """What we work out once about a key's bytes."""

    decoded: Any
    label: str
    reducer: int
    rank: Any


class Inbox:
    """What one reducer is sent. It keeps the records that sort first."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.kept: list[tuple[Any, Row]] = []
        self.cutoff: Any = None
        self.tally: Counter[str] = Counter()  # by label; it lasts only as long as the replay
        self.busiest: tuple[Any, int] = (None, 0)

    def count(self, key: Key) -> bool:
        """Count a record, and say whether it is worth keeping."""
        self.tally[key.label] = count = self.tally[key.label] + 1
        if count > self.busiest[1]:
            self.busiest = key.decoded, count
        return self.cutoff is None or key.rank < self.cutoff

    def keep(self, key: Key, row: Row) -> None:
        self.kept.append((key.rank, row))
        if len(self.kept) > 2 * self.limit:
            self.kept = sorted(self.kept, key=lambda entry: entry[0])[: self.limit]
            self.cutoff = self.kept[-1][0]


class Recorder:
    def __init__(
        self, step: Step, settings: Settings, maps: int, watched: Collection[str] | None
    ) -> None:
        self.step, self.settings, self.watched = step, settings, watched
        self.read, self.write = _shuffle_protocol(step)
        self.sender = "combiner" if step.has("combiner") else "mapper"
        self.map_share, self.reduce_share = share(maps), share(settings.reduces)
        self.rows: dict[tuple[str, int], list[Row]] = defaultdict(list)  # by phase and task
        self.totals: Counter[tuple[str, int]] = Counter()
        self.sent: Counter[tuple[int, int]] = Counter()
        self.inboxes = [Inbox(self.reduce_share) for _ in range(settings.reduces)]
        self.lines: Counter[int] = Counter()  # by map task: the lines that gave a watched key
        self.last_line: tuple[int, object] | None = None
        self.memo: dict[bytes, Key] = {}

    def __call__(self, phase: str, task: int, source: object, key: bytes, value: bytes) -> None:
        if self.watched is not None and not self._watches(self.watched, phase, source, key, value):
            return
        if self.watched and phase == "mapper":
            self._count_line(task, source)
        self.totals[phase, task] += 1
        kept, row = self.rows[phase, task], None
        if len(kept) < (self.reduce_share if phase == "reducer" else self.map_share):
            kept.append(row := self._row(phase, task, source, key, value))
        if phase == self.sender and self.inboxes:
            known = self._key(key, value)
            reducer = self._reducer(source, key, value) if phase == "combiner" else known.reducer
            self.sent[task, reducer] += 1
            if self.inboxes[reducer].count(known):
                self.inboxes[reducer].keep(known, row or self._row(phase, task, source, key, value))

    def decode_output(self, key: bytes, value: bytes) -> Pair:
        return _decode(self.step.read_output, key, self.settings.part_separator, value)

    def _decode(self, key: bytes, value: bytes) -> Pair:
        if not (self.inboxes and self.step.has("reducer")):
            return self.decode_output(key, value)
        return _decode(self.read, key, self.settings.reduce_input_separator, value)

    def _key(self, key: bytes, value: bytes) -> Key:
        if key not in self.memo:
            if len(self.memo) > MEMO_SIZE:
                self.memo.clear()
            decoded, settings = self._decode(key, value)[0], self.settings
            reducer = settings.partitioner(key) % settings.reduces if settings.reduces > 1 else 0
            rank = settings.comparator(key) if settings.reduces else None
            self.memo[key] = Key(decoded, show(decoded), reducer, rank)
        return self.memo[key]

    def _reducer(self, source: object, key: bytes, value: bytes) -> int:
        """A combiner's output stays in the partition of the key that it was called with."""
        known = self._key(key, value)
        if isinstance(source, Hook) or source == known.decoded:
            return known.reducer
        written, _ = self.settings.map_output.cut(self.write(source, self._decode(key, value)[1]))
        return self.settings.partitioner(written) % self.settings.reduces

    def _watches(
        self, labels: Collection[str], phase: str, source: object, key: bytes, value: bytes
    ) -> bool:
        if phase != "mapper" and not isinstance(source, Hook) and show(source) in labels:
            return True
        if phase == "reducer":
            return isinstance(source, Hook) and show(self.decode_output(key, value)[0]) in labels
        return self._key(key, value).label in labels

    def _count_line(self, task: int, source: object) -> None:
        if not isinstance(source, Hook) and (task, source) != self.last_line:
            self.lines[task] += 1
            self.last_line = task, source

    def _row(self, phase: str, task: int, source: object, key: bytes, value: bytes) -> Row:
        pair = self.decode_output(key, value) if phase == "reducer" else self._decode(key, value)
        row = Row(*pair, task, raw=(key, value))
        if isinstance(source, Hook):
            row.hook = source.name
        else:
            row.source = source if phase == "mapper" and isinstance(source, int) else show(source)
        return row


def _shuffle_protocol(step: Step) -> tuple[Any, Any]:
    """How the reducer reads a record, and how the combiner writes one."""
    file = step.program.file
    with file.blamed(), file.loaded() as module:
        job = options.parse(getattr(module, file.class_name), step.program.args)
        return (
            step.has("reducer") and job.pick_protocols(step.index, "reducer")[0],
            step.has("combiner") and job.pick_protocols(step.index, "combiner")[1],
        )


def _decode(read: Callable[[bytes], Pair], key: bytes, separator: bytes, value: bytes) -> Pair:
    try:
        return read(key + separator + value)
    except Exception:  # a protocol may write what it can't read; the bytes still tell the story
        return key.decode(errors="replace"), value.decode(errors="replace")
