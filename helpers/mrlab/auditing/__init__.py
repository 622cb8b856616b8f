"""`mrlab.audit`: does a job's answer survive the choices that Hadoop is free to make?"""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from mrlab.auditing.auditor import Auditor
from mrlab.auditing.equivalence import Equivalence, View
from mrlab.auditing.hash_seeds import may_depend_on_hash
from mrlab.auditing.job_code import JobCode
from mrlab.auditing.report import Report
from mrlab.auditing.reruns import Rerunner, fresh_processes
from mrlab.auditing.sampling import SCALES, fits, line_count, sample_with_repeats
from mrlab.auditing.trial_runner import TrialRunner
from mrlab.errors import InputError
from mrlab.host.patching import silence
from mrlab.inputs import Input, InputFile
from mrlab.messages import tr
from mrlab.planning.plan import Step
from mrlab.planning.request import AUDIT_OPTIONS, Request, takes
from mrlab.recipes import find_recipe
from mrlab.runner import find_job, plan_job, run_job
from mrlab.runner.gather import Reading, gather
from mrlab.simulator.settings import read_settings

__all__ = ["audit"]


@takes(AUDIT_OPTIONS)
def audit(job: Any, inputs: Any, *, request: Request, seed: int = 0) -> Report:
    """Rerun a job under other schedules that Hadoop may choose, and say why its answer changes.

    It takes what `mrlab.run` takes. `seed` picks the sample of a big input, and the shuffles.
    The report is true when nothing was found, and `report.findings` lists what was.
    """
    return audit_job(job, inputs, request, seed)


def audit_job(
    job: Any, inputs: Any, request: Request, seed: int = 0, view: View | None = None
) -> Report:
    """As `audit`. With an exercise's `view`, answers whose views are equal count as the same."""
    if not isinstance(seed, int):
        raise InputError.tr("The seed is a whole number, not {seed!r}.", seed=seed)
    with silence():
        steps = plan_job(find_job(job), request)
        whole = _local(gather(inputs, request.encoding, find_recipe(job), Reading.WHOLE, steps[0]))
        some = sample_with_repeats(whole, steps, seed)
        audit_on = partial(_audit_recipe, job) if find_recipe(job) else partial(_audit_steps, steps)
        auditors = audit_on(some, request, seed, view)
        if any(auditor.only_fails() for auditor in auditors):
            run_job(job, whole, request)  # raises the job's own error
            # So the sample was the cause: it may lack a record that another refers to.
            _check_size(whole)
            some, auditors = whole, audit_on(whole, request, seed, view)
    return _report(job, auditors, some, whole)


def _local(inputs: Sequence[Input]) -> list[InputFile]:
    files = [each for each in inputs if isinstance(each, InputFile)]
    if len(files) < len(inputs):
        raise InputError.tr("The audit can't read hdfs:// inputs. Give it a local sample of them.")
    return files


def _check_size(whole: list[InputFile]) -> None:
    if not fits(whole, SCALES[-1]):
        raise InputError.tr(
            "The job fails on a sample of this input, and the whole input is too large to "
            "audit. Give the audit a smaller input on which the job works."
        )


def _audit_steps(
    steps: list[Step], inputs: list[InputFile], request: Request, seed: int, view: View | None
) -> list[Auditor]:
    for step in steps:
        read_settings(step)  # refuses what the simulator does not model
    source = JobCode(steps, request)
    rerunner, fresh = Rerunner(steps, source.free, seed), may_depend_on_hash(source.nodes)
    with fresh_processes(rerunner) if fresh else nullcontext(rerunner.run) as rerun:
        equivalence = Equivalence(steps[-1].read_output, view)
        auditor = Auditor(TrialRunner(steps, inputs, source, rerun, equivalence), fresh)
        auditor.audit()
    return [auditor]


def _audit_recipe(
    recipe: str, inputs: list[InputFile], request: Request, seed: int, view: View | None
) -> list[Auditor]:
    """An audit of each job that the recipe chains. Only a run tells what the later ones get."""
    auditors: list[Auditor] = []
    finished = run_job(recipe, inputs, request).steps
    for _, group in groupby(finished, lambda each: each.step.program.file):
        done = list(group)
        steps, own_view = [each.step for each in done], view if done[-1] is finished[-1] else None
        auditors += _audit_steps(steps, _local(done[0].inputs), request, seed, own_view)
        request = replace(request, args=[])  # they are the first job's
    return auditors


def _report(
    job: Any, auditors: list[Auditor], some: list[InputFile], whole: list[InputFile]
) -> Report:
    findings = [finding for auditor in auditors for finding in auditor.findings]
    tried = [each for auditor in auditors for each in auditor.tried]
    notes = [note for auditor in auditors for note in auditor.notes]
    if some != whole:
        notes.append(
            tr(
                "It ran on a sample: {sampled:,} of the input's {total:,} lines. Another seed "
                "takes another sample.",
                sampled=line_count(some),
                total=line_count(whole),
            )
        )
    if not findings and not auditors[-1].runner.usual.lines:
        notes.append(tr("The job wrote no output, so there was little to compare."))
    name = job if find_recipe(job) else auditors[0].steps[0].program.file.class_name
    return Report(findings, name, list(dict.fromkeys(tried)), list(dict.fromkeys(notes)))
