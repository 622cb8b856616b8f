"""`mrlab.audit`: does a job's answer survive the choices that Hadoop is free to make?"""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from itertools import groupby
from typing import Any

from mrlab.auditing.auditor import Auditor
from mrlab.auditing.hashing import may_depend_on_hash
from mrlab.auditing.processes import fresh_processes
from mrlab.auditing.quiet import silence
from mrlab.auditing.report import Report
from mrlab.auditing.samples import line_count, sample
from mrlab.auditing.schedules import Rerunner
from mrlab.auditing.source import Source
from mrlab.errors import InputError
from mrlab.inputs import InputFile, read_file
from mrlab.plan import Step, make_plan
from mrlab.recipes import RECIPES, find_job, run
from mrlab.runner import gather
from mrlab.sidefiles import Source as SideFile
from mrlab.simulator.settings import read_settings

__all__ = ["audit"]


def audit(
    job: Any,
    inputs: Any,
    *,
    args: Sequence[Any] = (),
    encoding: str = "utf-8",
    files: Mapping[str, SideFile] | None = None,
    jobconf: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> Report:
    """Rerun a job under other schedules that Hadoop may choose, and say why its answer changes.

    It takes what `mrlab.run` takes. `seed` picks the sample of a big input, and the shuffles.
    The report is true when nothing was found, and `report.findings` lists what was.
    """
    if isinstance(args, str):
        raise InputError(f"args is a list of words, such as {args.split()}.")
    if not isinstance(seed, int):
        raise InputError(f"The seed is a whole number, not {seed!r}.")
    options = {"args": list(map(str, args)), "files": files or {}, "jobconf": jobconf or {}}
    with silence():
        whole = _read(job, inputs, encoding)
        some = sample(whole, seed)
        auditors = _audit(job, some, options, seed)
        if _only_fails(auditors):
            run(job, whole, **options)  # type: ignore[arg-type]  # raises the job's own error
            # So the sample was at fault: it may lack a record that another refers to.
            some, auditors = whole, _audit(job, whole, options, seed)
    return _report(job, auditors, some, whole)


def _is_exercise(job: Any) -> bool:
    return isinstance(job, str) and job in RECIPES


def _read(job: Any, inputs: Any, encoding: str) -> list[InputFile]:
    if _is_exercise(job):
        found = RECIPES[job]._read(inputs, encoding)
    else:
        found = gather(inputs, lambda path: read_file(path, encoding))
    files = [each for each in found if isinstance(each, InputFile)]
    if len(files) < len(found):
        raise InputError("The audit can't read hdfs:// inputs. Give it a local sample of them.")
    return files


def _audit(job: Any, inputs: list[InputFile], options: dict[str, Any], seed: int) -> list[Auditor]:
    if not _is_exercise(job):
        steps = make_plan(find_job(job), **options)
        for step in steps:
            read_settings(step)  # refuses what the simulator does not model
        return [
            _audit_steps(steps, inputs, Source(steps, options["args"], options["jobconf"]), seed)
        ]
    # An exercise may chain jobs, and only a run tells what the later ones are given.
    auditors: list[Auditor] = []
    for _, group in groupby(run(job, inputs, **options).steps, lambda r: r._step.program.file):
        results = list(group)
        steps = [result._step for result in results]
        source = Source(steps, [] if auditors else options["args"], options["jobconf"])
        auditors.append(_audit_steps(steps, results[0]._inputs, source, seed))
    return auditors


def _audit_steps(steps: list[Step], inputs: list[InputFile], source: Source, seed: int) -> Auditor:
    rerunner, fresh = Rerunner(steps, source.free, seed), may_depend_on_hash(source.nodes)
    with fresh_processes(rerunner) if fresh else nullcontext(rerunner.run) as rerun:
        auditor = Auditor(steps, inputs, source, rerun, fresh)
        auditor.audit()
    return auditor


def _only_fails(auditors: list[Auditor]) -> bool:
    """The job crashes, and no finding says why."""
    return any(
        auditor.usual.failure and all(finding.cause == "print" for finding in auditor.findings)
        for auditor in auditors
    )


def _report(
    job: Any, auditors: list[Auditor], some: list[InputFile], whole: list[InputFile]
) -> Report:
    findings = [finding for auditor in auditors for finding in auditor.findings]
    tried = [each for auditor in auditors for each in auditor.tried]
    notes = [note for auditor in auditors for note in auditor.notes]
    if some != whole:
        notes.append(
            f"It ran on a sample: {line_count(some):,} of the input's {line_count(whole):,} lines. "
            "Another seed takes another."
        )
    if not findings and not auditors[-1].usual.lines:
        notes.append("The job wrote no output, so there was little to compare.")
    name = job if _is_exercise(job) else auditors[0].steps[0].program.file.class_name
    return Report(findings, name, list(dict.fromkeys(tried)), list(dict.fromkeys(notes)))
