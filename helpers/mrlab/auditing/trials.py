"""Pairs of schedules that differ in one thing, so that a changed answer has one cause."""

from dataclasses import dataclass, replace

from mrlab.auditing.processes import PROCESSES
from mrlab.auditing.schedules import Order, Schedule

PLAIN = Schedule()
COMBINED = Schedule(combiner="once")
USUAL = Schedule(splits=None, order="arrival", combiner="once")  # as mrlab.run does it


@dataclass(frozen=True)
class Trial:
    one: Schedule
    other: Schedule
    labels: tuple[str, str]
    ordered: bool = False  # the order of the output's lines is part of the answer

    def only_in(self, step: int) -> "Trial":
        return replace(self, one=replace(self.one, step=step), other=replace(self.other, step=step))


def retries(count: int) -> list[Trial]:
    labels = ("First attempt", "With the tasks retried")
    return [Trial(COMBINED, replace(COMBINED, attempt=n + 1), labels) for n in range(count)]


def value_orders(base: Schedule) -> list[Trial]:
    orders: dict[Order, str] = {
        "reversed": "in the opposite order",
        "arrival": "in another order",
        "shuffled": "in another order",
        "reshuffled": "in another order",
    }
    first = "With the values in one order"
    return [
        Trial(base, replace(base, order=order), (first, f"With the values {words}"))
        for order, words in orders.items()
    ]


def _combiner(splits: int, other: Schedule, words: str) -> Trial:
    labels = ("With the combiner never run", f"With the combiner run {words}")
    return Trial(Schedule(splits=splits), replace(other, splits=splits), labels)


HASH_SEEDS = [
    Trial(COMBINED, replace(COMBINED, process=n), ("In one Python process", "In another"))
    for n in range(1, PROCESSES)
] + [
    Trial(
        Schedule(splits=n),
        Schedule(splits=n, own_hash=True),
        ("With all tasks in one Python process", "With each in its own, as on Hadoop"),
    )
    for n in (2, 7)
]
SHARED = [
    Trial(
        Schedule(shared=True),
        PLAIN,
        ("If the tasks shared their variables", "With each task on its own, as on Hadoop"),
    )
]
COMBINERS = [
    _combiner(1, COMBINED, "once"),
    _combiner(2, COMBINED, "once in each of several map tasks"),
    _combiner(1, Schedule(combiner="repeatedly"), "on parts of the values, then on its own output"),
    _combiner(3, COMBINED, "once in each of several map tasks"),
    _combiner(1, Schedule(combiner="repeatedly", order="reversed"), "several times"),
]
SPLITS = [
    Trial(PLAIN, Schedule(splits=n), ("With one map task for each file", "With several map tasks"))
    for n in (2, 3, 7)
]
REDUCERS = [
    Trial(PLAIN, Schedule(reducers=n), ("With one reducer", f"With {n} reducers")) for n in (2, 5)
]
