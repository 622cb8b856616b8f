"""Why a job failed. Hadoop says only "subprocess failed with code 1"; the task's log says more."""

import json
import re
from typing import Any

from mrlab.errors import HadoopError, JobError, MrlabError
from mrlab.hadoop.client import ClientLog
from mrlab.hadoop.errors import SIGNS_IN_A_TASK, check_for_full_disk
from mrlab.hadoop.targets import Target
from mrlab.host.streams import blocks
from mrlab.inputs import Text
from mrlab.inputs.headers import with_header_hint
from mrlab.messages import deferred, tr
from mrlab.planning.plan import Step
from mrlab.task.worker import FAILURE, OLD_PYTHON, OLDEST_PYTHON

Failure = dict[str, Any]  # what the worker reports


def diagnose(target: Target, step: Step, log: ClientLog, inputs: dict[str, Text]) -> MrlabError:
    where = target.footnote(log.job_id)
    if trouble := target.trouble():
        return HadoopError(trouble)
    if log.guard_reason:
        return JobError(f"{log.guard_reason}\n{where}")
    task_logs = _task_logs(target, log)
    check_for_full_disk(log.text + task_logs)
    if "Broken pipe" in task_logs:  # Java stopped taking the task's output, and its log says why
        check_for_full_disk(_task_logs(target, log, "syslog"), SIGNS_IN_A_TASK)
    if version := re.search(f"(?m)^{OLD_PYTHON}(.*)", task_logs):
        problem = tr(
            "The cluster's workers run Python {version}, and mrlab needs {oldest} or later. Ask "
            "where they have a newer one, and set python_bin to its path in mrjob.conf.",
            version=version[1].strip(),
            oldest=".".join(map(str, OLDEST_PYTHON)),
        )
        return HadoopError(f"{problem}\n{where}")
    if report := re.search(f"(?m)^{FAILURE}(.*)", task_logs):
        failure = json.loads(report[1])
        file = inputs.get(failure["staged"])
        message = f"{_headline(failure, step, file)}\n{failure['details']}"
        if failure["phase"] == "mapper":
            message = with_header_hint(message, file, failure["start"])
        return JobError(f"{message}\n{where}")
    complaints = [line for line in log.text.splitlines() if _is_complaint(line)]
    details = [*list(dict.fromkeys(complaints))[:8], *task_logs.splitlines()[-10:]]
    return HadoopError("\n".join([tr("Hadoop could not run {step}.", step=step), *details, where]))


def _is_complaint(line: str) -> bool:
    about_failure = re.search("(?i)error|fail|exception|killed|timed out", line)
    return bool(about_failure) and not line.startswith("\t")


def _task_logs(target: Target, log: ClientLog, name: str = "stderr") -> str:
    if not log.application or not log.was_submitted:
        return ""
    try:
        return target.task_logs(log.application, name)
    except (HadoopError, OSError):
        return tr(
            "The tasks' logs could not be read. Try: yarn logs -applicationId {application}",
            application=log.application,
        )


def _headline(failure: Failure, step: Step, file: Text | None) -> str:
    # A later split starts after the line that holds its first byte.
    before = _lines_before(file, failure["start"]) + 1 if file and failure["start"] else 0
    lines_known = bool(file) or not failure["start"]
    return tr(
        _sentence(failure, lines_known, filtered=failure["phase"] in step.commands),
        **failure,
        step=step,
        command=step.commands.get(failure["phase"]),
        file=file.name if file else failure["uri"],
        number=before + failure["count"],
    )


def _lines_before(file: Text, position: int) -> int:
    lines = 0
    for block in blocks(file.open()):
        lines += block.count(b"\n", 0, position)
        if (position := position - len(block)) <= 0:
            break
    return lines


def _sentence(failure: Failure, lines_known: bool, filtered: bool) -> str:
    """The template of the headline. It is the simulator's, wherever Hadoop tells us as much."""
    reads_a_file = failure["phase"] != "reducer"
    if "by_command" in failure:
        if reads_a_file:
            return deferred(
                "The {phase} of {step} failed in the command `{command}`, reading {file}"
            )
        return deferred("The {phase} of {step} failed in the command `{command}`")
    if "by_print" in failure:
        return deferred("The {phase} of {step} printed to standard output")
    if "hook" in failure:
        if reads_a_file:
            return deferred("The {phase} of {step} failed in its {hook}, reading {file}")
        return deferred("The {phase} of {step} failed in its {hook}")
    if not failure["count"]:
        return deferred("The {phase} of {step} failed in its set-up")
    if failure["phase"] == "mapper":
        if lines_known and filtered:
            return deferred("The {phase} of {step} failed on a line from its pre-filter")
        if lines_known:
            return deferred("The {phase} of {step} failed on {file}, line {number}: {line}")
        return deferred("The {phase} of {step} failed on {file}, after byte {start:,}: {line}")
    if "key" not in failure:
        return deferred("The {phase} of {step} failed near {line}")
    if reads_a_file:
        return deferred("The {phase} of {step} failed on the key {key}, reading {file}")
    return deferred("The {phase} of {step} failed on the key {key}")
