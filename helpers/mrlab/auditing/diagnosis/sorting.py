"""What a job expects of the shuffle: an order, or that certain keys share a reducer.

One reducer sorts every job's output, and several don't. That harms only a job that means to sort.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from mrlab.auditing.numerals import Numeral, leading, misordered, numerals
from mrlab.auditing.reruns.schedule import Choices, Probe
from mrlab.auditing.trial_runner import TrialRunner
from mrlab.auditing.trials import SHUFFLE, numbers_in_order
from mrlab.errors import NotModelledError
from mrlab.keys import KEY_FIELD_PARTITIONER
from mrlab.planning.phases import Phase
from mrlab.planning.plan import SORT_VALUES, Step
from mrlab.simulator.keyfields import parse_key_fields
from mrlab.simulator.settings import read_settings
from mrlab.simulator.sort import count_records

DIGITS = re.compile(rb"\d+(?:\.\d+)?")
FIRST_COLUMN = re.compile(rb'^"?(\d+(?:\.\d+)?)', re.MULTILINE)
SORTABLE = re.compile(rb'\[?"?(O\b|[PN]\d{3}\.\d)')  # as mrlab.keys.sortable writes a number
COMPARATOR = "mapreduce.job.output.key.comparator.class"
PARTITIONER = "mapred.partitioner.class"  # with one, a sort is a secondary one, within each key


def sorts_by_comparator(step: Step) -> bool:
    """Whether the step sets a comparator to sort its output, and not for a secondary sort."""
    if COMPARATOR not in step.conf or _chose_a_partitioner(step):
        return False
    if not step.program.sort_values:
        return True
    # The comparator may be there for the values alone, as in -k1,1 -k2,2nr.
    options = step.conf.get("mapreduce.partition.keycomparator.options", "")
    key, *values = parse_key_fields(options)
    only_for_keys = key.flags and not any(field.flags for field in values)
    return key.last_field == 1 and bool("r" in key.flags or only_for_keys)


def _chose_a_partitioner(step: Step) -> bool:
    """Whether the step has a partitioner other than the one that SORT_VALUES brings."""
    brought = SORT_VALUES | {PARTITIONER: KEY_FIELD_PARTITIONER}
    as_brought = step.program.sort_values and brought.items() <= step.conf.items()
    cuts_keys = "mapreduce.map.output.key.field.separator" in step.conf
    return PARTITIONER in step.conf and (cuts_keys or not as_brought)


@dataclass
class Sorting:
    """Questions about the order of the records that reach a job's reducers."""

    runner: TrialRunner

    def means_to_sort(self) -> bool:
        """Whether the job seems meant to write its output in order."""
        last = self.runner.steps[-1]
        partitioned = _chose_a_partitioner(last)
        if partitioned and last.reducers > 1:  # the job has chosen what each part file holds
            return False
        if self.runner.source.sorts_at_the_end(last.index) or sorts_by_comparator(last):
            return True
        return not partitioned and self._has_sort_keys(last) and self._passes_on(last)

    def gives_each_group_a_reducer(self, step: Step) -> bool:
        """Whether its partitioner gathers keys in groups, and gives each group a reducer."""
        partitioner = read_settings(step).partitioner
        groups = [{partitioner(key) for key, _ in run} for run in self.runner.shuffled(step)]
        keys = {key.partition(b"\t")[0] for key in self._keys(step)}
        gathers = PARTITIONER in step.conf and not step.samples_ranges
        gathers &= sum(map(len, groups)) < len(keys)
        return gathers and all(len(each) <= 1 for each in groups)

    def can_reorder(self, step: Step) -> bool:
        """Whether the sort leaves the order of two different records open."""
        comparator = read_settings(step).comparator
        runs = self.runner.shuffled(step)
        ties = (comparator(a) == comparator(b) for run in runs for (a, _), (b, _) in pairwise(run))
        return any(len(set(values)) > 1 for run in runs for _, values in run) or any(ties)

    def sorted_as_text(self, step: Step) -> tuple[Numeral, Numeral] | None:
        """Two numbers that the step gets in the wrong order, if that order matters."""
        comparator, runs = read_settings(step).comparator, self.runner.shuffled(step)
        try:
            pairs = [pair for run in runs for pair in misordered(run, comparator)]
        except NotModelledError:  # the comparator cuts a number into fields, as at its point
            return None
        if not pairs:
            return None
        if self.runner.first([numbers_in_order(step.index)]):
            return pairs[0]
        if step is not self.runner.steps[-1]:
            return None
        # Digits that stay text are a word or an id, unless they are what the job sorts by.
        sort_keys = set(map(leading, self._keys(step) if self._has_sort_keys(step) else []))
        pairs = [p for p in pairs if p[0] in sort_keys or not all(map(self._is_copied_text, p))]
        if pairs and (sorts_by_comparator(step) or self._passes_on(step)):
            return pairs[0]
        return None

    def _has_sort_keys(self, last: Step) -> bool:
        """Whether the keys are numbers that were put there for sorting, and not ids."""
        keys = self._keys(last)
        if all(map(SORTABLE.match, keys)) and keys:
            return True
        firsts = list(map(leading, keys))
        numbers = {number for number in firsts if number}
        earlier = [key for step in self.runner.steps[: last.index] for key in self._keys(step)]
        if last.program.sort_values:  # a key then holds its value
            earlier = [key.partition(b"\t")[0] for key in earlier]
        if None in firsts or numbers <= {number for key in earlier for number in numerals(key)}:
            return False
        copied = all(map(self._is_copied_text, numbers))
        if copied and {number.text for number in numbers} <= self._in_input(FIRST_COLUMN):
            return False
        if self._leave_the_key(numbers) or not all(number.whole for number in numbers):
            return True
        return not copied and bool(earlier or any(number.padded for number in numbers))

    def _leave_the_key(self, numbers: set[Numeral]) -> bool:
        written = {float(first.text) for first in map(leading, self._lines) if first}
        return written != {float(number.text) for number in numbers}

    def _passes_on(self, last: Step) -> bool:
        """Whether the reducer writes one record for each that it reads."""
        if not last.has(Phase.REDUCER):
            return True
        if len(self._lines) != sum(map(count_records, self.runner.shuffled(last))):
            return False
        # Each key may happen to have one value. Given each record twice, a sort writes each twice.
        twice = self.runner.run(Choices(step=last.index, probe=Probe.DOUBLE_VALUES)).lines
        return Counter(twice) == Counter(self._lines * 2)

    def _is_copied_text(self, number: Numeral) -> bool:
        """Whether the job took these digits from its input, and never made a number of them."""
        return (number.quoted or number.padded) and number.text in self._digits

    def _in_input(self, pattern: re.Pattern[bytes]) -> set[bytes]:
        return {text for file in self.runner.inputs for text in pattern.findall(file.data)}

    def _keys(self, step: Step) -> list[bytes]:
        return [key for run in self.runner.shuffled(step) for key, _ in run]

    @cached_property
    def _digits(self) -> set[bytes]:
        return self._in_input(DIGITS)

    @property
    def _lines(self) -> list[bytes]:
        return self.runner.run(SHUFFLE).lines
