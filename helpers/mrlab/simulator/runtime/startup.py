"""Make a task's job object. Most of a small task's time would go on mrjob's 130 own options."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from functools import partial
from typing import Any

import mrjob.job

from mrlab.host.patching import swapped
from mrlab.planning.options import mrjobs_defaults
from mrlab.planning.phases import Phase
from mrlab.planning.plan import Step
from mrlab.task.adapter import OPTION_DECLARERS


def task_args(step: Step, phase: Phase) -> list[str]:
    return [f"--step-num={step.index}", f"--{phase}", *step.program.args]


def make_job(job_class: Any, step: Step, phase: Phase) -> Any:
    if step.program.shares_an_option:
        return job_class(task_args(step, phase))
    known = mrjobs_defaults() | {"step_num": step.index, f"run_{phase}": True}
    known |= {name: each.copy() for name, each in known.items() if isinstance(each, list | dict)}
    with ExitStack() as stack:
        stack.enter_context(swapped(mrjob.job, "ArgumentParser", partial(OwnOptions, known)))
        for name in OPTION_DECLARERS:
            stack.enter_context(swapped(mrjob.job, name, lambda *_, **__: None))
        return job_class(list(step.program.args))


class OwnOptions(ArgumentParser):
    """A parser of the job's own options alone. mrjob's get the values in `known`."""

    def __init__(self, known: dict[str, Any], **settings: Any) -> None:
        super().__init__(**settings)
        self.known = known

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        options = Namespace()  # a task's arguments hold no input files to be mixed with
        vars(options).update(self.known | vars(self.parse_args(args)))
        return options
