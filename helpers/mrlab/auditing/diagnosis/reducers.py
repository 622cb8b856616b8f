"""Find a reducer's mistakes that using only one reducer would not mend."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import chain

from mrlab.auditing.report import example, text_lines
from mrlab.auditing.reruns.outcome import Failure, Outcome
from mrlab.auditing.reruns.schedule import Choices
from mrlab.auditing.trial_runner import TrialRunner
from mrlab.auditing.trials import REDUCER_COUNTS, SHUFFLE, Trial
from mrlab.messages import tr
from mrlab.planning.phases import Phase
from mrlab.planning.plan import Step
from mrlab.simulator.settings import read_settings
from mrlab.simulator.sort import Run
from mrlab.simulator.streaming import reducer_input

SIGN = re.compile(r"[^\w\x00-\x1f]")  # that may be meant as a separator
MOST_SEPARATORS = 3


@dataclass
class Reducer:
    """One step's reducer, which is given chosen records to see what it makes of them."""

    runner: TrialRunner
    step: Step

    def fails_with_no_input(self) -> Failure | None:
        """The reducer's failure on an empty input, if it has one."""
        failure = self._given([]).failure
        return failure if failure and failure.phase is Phase.REDUCER else None

    def loses_its_last_key(self) -> str:
        """An example if it writes a key's result only when another key follows, or else ""."""
        runs, lines = self.runner.shuffled(self.step), self._wrote(self.runner.run(SHUFFLE))
        written = set(map(_first_field, lines))
        if all(_first_field(run[-1][0]) in written for run in runs if run):
            return ""
        groups: dict[str, Run] = defaultdict(list)
        for group in chain(*runs):
            groups[_first_field(group[0])].append(group)
        words = _words(lines)
        named = [key for key in groups if key in written]
        named += [key for key in groups if _first_word(key) in words]
        # Two keys can't tell it from a reducer that compares neighbours, and so needs to be alone.
        is_alone = self.step.reducers == 1 and self.step.index not in self.runner.source.free
        if not named or len(groups) < 2 + is_alone:
            return ""
        own = groups.pop(named[0])
        return self._needs_a_follower(own, [group[:1] for group in list(groups.values())[-2:]])

    def _needs_a_follower(self, own: Run, followers: list[Run]) -> str:
        alone = self._given(own)
        if alone.failure or self._wrote(alone):
            return ""
        first, *others = (self._wrote(self._given(own + each)) for each in followers)
        is_its_result = _first_word(_first_field(own[0][0])) in _words(first)
        if not is_its_result or any(other != first for other in others):
            return ""
        blocks = {
            tr("The reducer reads one key"): self._as_read(own),
            tr("It writes"): [],
            tr("Another key follows"): self._as_read(followers[0]),
            tr("Only now it writes"): text_lines(first),
        }
        return example([], blocks)

    def meant_separator(self, trial: Trial) -> str:
        """What the mapper writes in place of a tab, if a cut there mends the answer."""
        groups = list(chain(*self.runner.shuffled(self.step)))
        if not groups or any(b"\t" in key or any(values) for key, values in groups):
            return ""
        keys = text_lines([key for key, _ in groups])
        signs = list[str](dict.fromkeys(SIGN.findall(keys[0].lstrip("([{'\""))))
        for sign in [each for each in signs if all(each in key for key in keys)][:MOST_SEPARATORS]:
            counts = dict.fromkeys([trial.other.reducers, *REDUCER_COUNTS])
            cut = [replace(trial.other, reducers=count, separator=sign) for count in counts]
            if not self.runner.first([replace(trial, other=each) for each in cut]):
                return sign
        return ""

    def _given(self, run: Run) -> Outcome:
        keys = tuple(dict.fromkeys(key for key, _ in run))
        return self.runner.run(Choices(step=self.step.index, reducers=1, overrule=True, keys=keys))

    def _wrote(self, outcome: Outcome) -> list[bytes]:
        return outcome.outputs[self.step.index] if outcome.outputs[self.step.index :] else []

    def _as_read(self, run: Run) -> list[str]:
        separator = read_settings(self.step).reduce_input_separator
        return text_lines(b"".join(reducer_input(run, separator)).splitlines())


def _first_field(line: bytes) -> str:
    return re.split(r"[\t,]", line.decode(errors="replace"), maxsplit=1)[0].strip('[]" ')


def _words(lines: list[bytes]) -> set[str]:
    return set(re.findall(r"\w+", "\n".join(text_lines(lines))))


def _first_word(text: str) -> str | None:
    return match[0] if (match := re.search(r"\w+", text)) else None
