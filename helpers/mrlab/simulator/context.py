"""What the tasks of one step share."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from mrlab.plan import Step
from mrlab.simulator.counters import Counters
from mrlab.simulator.fastcodec import Memos
from mrlab.simulator.reporter import Reporter
from mrlab.simulator.settings import Settings
from mrlab.simulator.splits import Split
from mrlab.simulator.watchdog import Watchdog


class Observer(Protocol):
    """Watches a step's records go by."""

    def __call__(self, phase: str, task: int, source: object, key: bytes, value: bytes) -> None:
        """`phase` is "mapper", "combiner" or "reducer"; a combiner has its map task's number.

        `source` is what the call was given: the number of a line in the task's split, or a
        decoded key. For a record from a hook it is the hook, such as Hook("mapper_final").
        """


@dataclass(frozen=True)
class Hook:
    name: str


@dataclass
class Context:
    step: Step
    settings: Settings
    splits: list[Split]
    observer: Observer | None = None
    counters: Counters = field(default_factory=Counters)
    memos: Memos = field(default_factory=dict)
    printed: set[str] = field(default_factory=set)  # the phases already warned about print()
    watchdog: Watchdog = field(default_factory=Watchdog)

    @cached_property
    def reporter(self) -> Reporter:
        return Reporter(f"Simulating {self.step}", len(self.splits), self.settings.reduces)
