"""The plan of a Java job. Its main makes the Hadoop jobs, so one step stands for them all."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from mrjob.compat import translate_jobconf
from mrjob.conf import combine_jobconfs

from mrlab.errors import InputError
from mrlab.messages import tr
from mrlab.planning.javafile import JavaFile
from mrlab.planning.plan import NOT_IN_XML, SCHEDULE, Program, Step
from mrlab.planning.sidefiles import SideFile, SideFiles

# In uber mode tasks share a JVM, so a static field would carry one task's data into the next.
OWN_JVMS = {"mapreduce.job.ubertask.enable": "false"}


def plan_java(
    file: JavaFile, args: Sequence[str], files: Mapping[str, SideFile], jobconf: Mapping[str, Any]
) -> Step:
    for name in files:
        if not re.fullmatch(r"[\w/.-]+", name, re.ASCII):
            raise InputError(
                tr(
                    "A Java job's side file can't be named {name!r}. Use English letters, digits "
                    "and . _ - only, as in 'stop.txt'.",
                    name=name,
                )
            )
    program = Program(
        file,
        list(args),
        SideFiles(files).files,
        environment={},
        sort_values=False,
        java={},
        overrides=[],
    )
    return Step(program, 0, {"type": "jar"}, SCHEDULE | OWN_JVMS | settings(jobconf), read_line)


def settings(jobconf: Mapping[str, Any]) -> dict[str, str]:
    """As text, and under their current names."""
    conf = {translate_jobconf(name, "3"): text for name, text in combine_jobconfs(jobconf).items()}
    for name, text in conf.items():
        if found := NOT_IN_XML.search(name + text):
            raise InputError(
                tr(
                    "The setting {name!r} holds {character!r}. Hadoop keeps a job's settings in "
                    "XML, which can't hold that character. Use a printable one, or a tab.",
                    name=name,
                    character=found[0],
                )
            )
    return conf


def read_line(line: bytes) -> tuple[str, str | None]:
    """A line of TextOutputFormat. It keeps no types, so "007" stays text, and so does "7"."""
    key, tab, value = line.decode().partition("\t")
    return key, value if tab else None
