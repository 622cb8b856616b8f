"""The choices that Hadoop is free to make, made as it makes them in a small job."""

from collections.abc import Callable
from typing import TypeVar

from mrlab.inputs import InputFile
from mrlab.planning.phases import Phase
from mrlab.planning.plan import Step
from mrlab.simulator.settings import read_settings
from mrlab.simulator.sort import Comparator, Run, merge
from mrlab.simulator.splits import Split, split_input

Output = TypeVar("Output")
Combiner = Callable[[Run], Run]


class Schedule:
    """Hadoop's usual choices. A right job gives the same answer under any subclass."""

    in_background = False  # if so, tasks stay in this process, and show no progress

    def split(self, step: Step, inputs: list[InputFile]) -> list[Split]:
        """Where the input is cut."""
        settings = read_settings(step)
        return split_input(inputs, settings.maps, settings.min_split_size)

    def spill(self, share: Run, comparator: Comparator, combiner: Combiner) -> Run:
        """How often a map task runs the combiner, and on which values."""
        return combiner(share)

    def merge(self, shares: list[Run], comparator: Comparator, combiner: Combiner) -> Run:
        """In what order a key's values reach the reducer, and whether they are combined again."""
        return merge(shares, comparator)

    def attempt(
        self, phase: Phase, task: Split | int, work: Callable[..., Output], *run: Run
    ) -> Output:
        """How a task is started. `run` is what a combiner or reducer reads."""
        return work(*run)
