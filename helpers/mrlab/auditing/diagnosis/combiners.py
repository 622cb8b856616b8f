"""Find a slip in a combiner's code. That is named before any advice on sums and means."""

from dataclasses import replace

from mrlab.auditing import causes
from mrlab.auditing.causes import Cause
from mrlab.auditing.job_code import CodeLine
from mrlab.auditing.reruns.outcome import Change
from mrlab.auditing.trial_runner import TrialRunner
from mrlab.auditing.trials import RECOMBINED, Trial
from mrlab.planning.phases import Phase


def mistake(runner: TrialRunner, trial: Trial) -> tuple[Cause, CodeLine | None] | None:
    """The slip's cause and its line, or None if the combiner runs as it is meant to."""
    probes = (trial.other, replace(RECOMBINED, step=trial.other.step))
    outcomes = [runner.run(replace(probe, watch_values=True)) for probe in probes]
    failures = [each.failure for each in outcomes if each.failure]
    crash = next((each for each in failures if each.phase is Phase.COMBINER), None)
    changed = {change for each in outcomes for change in each.combiner_changed}
    steps = [step.index for step in runner.steps if trial.other.step in (None, step.index)]
    for step in steps:
        if line := runner.source.wrong_return(step, crash.line if crash else None):
            return causes.COMBINER_RETURNS, line
    if line := next((each.read_again for each in outcomes if each.read_again), None):
        return causes.COMBINER_REREADS, line
    if Change.KEY in changed:
        return causes.COMBINER_KEY, None
    if Change.SHAPE in changed:
        return causes.COMBINER_SHAPE, None
    if crash:
        return causes.COMBINER_FAILS, crash.line
    scripts = any(Phase.COMBINER in runner.steps[step].commands for step in steps)
    if scripts and Change.LAST_KEY in changed and not any(o.combiner_ended_well for o in outcomes):
        return causes.COMBINER_LAST_KEY, None
    return None
