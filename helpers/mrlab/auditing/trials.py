"""The trials: pairs of schedules that differ in one thing, so a changed answer has one cause."""

from dataclasses import dataclass, replace

from mrlab.auditing.reruns import PROCESSES
from mrlab.auditing.reruns.schedule import Choices, Combining, Order, Probe
from mrlab.messages import deferred
from mrlab.planning.plan import Step

PLAIN = Choices()
COMBINED = Choices(combiner=Combining.ONCE)
RECOMBINED = Choices(combiner=Combining.REPEATEDLY)
UNSORTED = Choices(probe=Probe.VALUES_UNSORTED)
SHUFFLE = Choices(probe=Probe.KEEP_SHUFFLE)
USUAL = Choices(splits=None, order=Order.ARRIVAL, combiner=Combining.ONCE)  # as mrlab.run does it
REDUCER_COUNTS = (2, 5)


@dataclass(frozen=True)
class Trial:
    """Two schedules under which a right job gives one answer, and their names in a report."""

    one: Choices
    other: Choices
    labels: tuple[str, str]  # {count} is the number of reducers in `other`
    ordered: bool = False  # the order of the output's lines is part of the answer
    reorders: bool = True  # floats may be added in another order

    def only_in(self, step: int) -> "Trial":
        """The same trial, with its choices applied to one step alone."""
        return replace(self, one=replace(self.one, step=step), other=replace(self.other, step=step))


def retries(by_chance: bool) -> list[Trial]:
    """Trials that retry every task. A job that draws by chance needs several to show it."""
    labels = (deferred("First attempt"), deferred("With the tasks retried"))
    attempts = [replace(COMBINED, attempt=n + 1) for n in range(8 if by_chance else 1)]
    return [Trial(COMBINED, attempt, labels, reorders=by_chance) for attempt in attempts]


def partitions(step: Step) -> list[Trial]:
    """Trials for a step that sets several reducers, whose keys may stay together by luck."""
    one = Choices(reducers=1, overrule=True, step=step.index)
    return [_reducers(one, count) for count in dict.fromkeys([step.reducers, *REDUCER_COUNTS])]


def numbers_in_order(step: int) -> Trial:
    labels = (deferred("With numbers sorted as text"), deferred("With numbers sorted as numbers"))
    return Trial(PLAIN, Choices(step=step, probe=Probe.NUMBERS_IN_ORDER), labels)


def value_orders(base: Choices) -> list[Trial]:
    first, another = (
        deferred("With the values in one order"),
        deferred("With the values in another order"),
    )
    orders = {
        Order.REVERSED: deferred("With the values in the opposite order"),
        Order.ARRIVAL: another,
        Order.SHUFFLED: another,
        Order.RESHUFFLED: another,
    }
    return [Trial(base, replace(base, order=order), (first, orders[order])) for order in orders]


def _reducers(one: Choices, count: int) -> Trial:
    labels = (deferred("With one reducer"), deferred("With {count} reducers"))
    return Trial(one, replace(one, reducers=count), labels)


def _combiner(splits: int, other: Choices, label: str) -> Trial:
    labels = (deferred("With the combiner never run"), label)
    return Trial(Choices(splits=splits), replace(other, splits=splits), labels)


HASH_SEEDS = [
    Trial(
        COMBINED,
        replace(COMBINED, process=n),
        (deferred("In one Python process"), deferred("In another")),
    )
    for n in range(1, PROCESSES)
] + [
    Trial(
        Choices(splits=n),
        Choices(splits=n, own_hash=True),
        (
            deferred("With all tasks in one Python process"),
            deferred("With each in its own, as on Hadoop"),
        ),
    )
    for n in (2, 7)
]
SHARED = [
    Trial(
        Choices(shared=True),
        PLAIN,
        (
            deferred("If the tasks shared their variables"),
            deferred("With each task on its own, as on Hadoop"),
        ),
    )
]
COMBINERS = [
    _combiner(1, COMBINED, deferred("With the combiner run once")),
    _combiner(2, COMBINED, deferred("With the combiner run once in each of several map tasks")),
    _combiner(
        1,
        RECOMBINED,
        deferred("With the combiner run on parts of the values, then on its own output"),
    ),
    _combiner(3, COMBINED, deferred("With the combiner run once in each of several map tasks")),
    _combiner(
        1,
        replace(RECOMBINED, order=Order.REVERSED),
        deferred("With the combiner run several times"),
    ),
]
SPLITS = [
    Trial(
        PLAIN,
        Choices(splits=n),
        (deferred("With one map task for each file"), deferred("With several map tasks")),
    )
    for n in (2, 3, 7)
]
REDUCERS = [_reducers(PLAIN, count) for count in REDUCER_COUNTS]
