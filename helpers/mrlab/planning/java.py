"""The plan of a Java job. Its main makes the Hadoop jobs, so one step stands for them all."""

import re
from collections.abc import Mapping

from mrlab.errors import InputError
from mrlab.planning.javafile import JavaFile
from mrlab.planning.jobconf import settings
from mrlab.planning.plan import SCHEDULE, Program, Step
from mrlab.planning.request import Request
from mrlab.planning.sidefiles import Download, SideFile, SideFiles

# In uber mode tasks share a JVM, so a static field would carry one task's data into the next.
OWN_JVMS = {"mapreduce.job.ubertask.enable": "false"}


def plan_java(
    file: JavaFile, request: Request, files: Mapping[str, SideFile], download: Download
) -> Step:
    for name in files:
        if not re.fullmatch(r"[\w/.-]+", name, re.ASCII):
            raise InputError.tr(
                "A Java job's side file can't be named {name!r}. Use English letters, digits "
                "and . _ - only, as in 'stop.txt'.",
                name=name,
            )
    side_files = SideFiles(files)
    side_files.fetch(download)
    program = Program(file, list(request.args), side_files.files)
    conf = settings(SCHEDULE, OWN_JVMS, request.jobconf)
    return Step(program, 0, {"type": "jar"}, conf, read_line)


def read_line(line: bytes) -> tuple[str, str | None]:
    """The key and value in a line of TextOutputFormat. Both stay text, since it keeps no types."""
    key, tab, value = line.decode().partition("\t")
    return key, value if tab else None
