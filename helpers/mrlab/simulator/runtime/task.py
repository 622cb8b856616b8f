"""What every kind of task does with its output, which is pairs or lines."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Generic, TypeVar

from mrlab.planning.phases import Phase
from mrlab.simulator.observer import Observer
from mrlab.simulator.runtime.context import Context
from mrlab.simulator.runtime.counters import Counters
from mrlab.simulator.runtime.task_location import Place, headline
from mrlab.simulator.sort import Run
from mrlab.simulator.splits import Split
from mrlab.simulator.streaming import Groups, Record, group

Item = TypeVar("Item")


class Task(ABC, Generic[Item]):
    def __init__(self, context: Context, phase: Phase, number: int) -> None:
        self.context, self.phase, self.number = context, phase, number
        settings = context.settings
        self.framing = settings.map_output if phase is Phase.MAPPER else settings.reduce_output
        self.counters = Counters()
        self.source: object = Place.SET_UP  # or the hook, line number or key being worked on

    @abstractmethod
    def map(self, split: Split) -> Iterator[Item]: ...

    @abstractmethod
    def reduce(self, run: Run) -> Iterator[Item]: ...

    @abstractmethod
    def encode(self, output: Iterator[Item]) -> Iterator[Record]: ...

    def records(self, output: Iterator[Item]) -> Iterator[Record]:
        records, observer = self.encode(output), self.context.observer
        return self._observed(records, observer) if observer else records

    def groups(self, output: Iterator[Item]) -> Groups:
        return group(self.records(output))

    def _observed(self, records: Iterator[Record], observer: Observer) -> Iterator[Record]:
        for key, value in records:
            yield key, observer.yielded(self.phase, self.number, self.source, key, value)

    def headline(self, sentences: dict[Place, str], source: object = None) -> str:
        return headline(sentences, self.context, self.phase, self.number, source or self.source)
