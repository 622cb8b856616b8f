"""The parts of a job that Hadoop takes only as Java classes."""

import re

from mrlab.errors import InputError
from mrlab.keys import KEY_FIELD_PARTITIONER
from mrlab.messages import tr
from mrlab.planning.plan import Step

CLASS = re.compile(r"([\w$]+\.)*[\w$]+")
SCRIPTS = (".py", ".sh", ".pl", ".rb", ".awk", ".js", ".R", ".java")
PARTITIONER = "mapred.partitioner.class"


def check_classes(step: Step) -> None:
    """A script in their place would fail on either engine."""
    if _is_script(name := step.conf.get(PARTITIONER)):
        raise InputError(
            tr(
                "A partitioner is a Java class, and {name!r} is not one. To choose a record's "
                "reducer from a script, print a field for it at the start of the key. Then use "
                "the partitioner {by_fields}, with "
                'jobconf={{"mapreduce.partition.keypartitioner.options": "-k1,1"}}.',
                name=name,
                by_fields=KEY_FIELD_PARTITIONER,
            )
        )
    formats = map(step.program.java.get, ("HADOOP_INPUT_FORMAT", "HADOOP_OUTPUT_FORMAT"))
    for name in (step.conf.get("mapreduce.job.output.key.comparator.class"), *formats):
        if _is_script(name):
            raise InputError(
                tr(
                    "A comparator, an input format or an output format is a Java class, and "
                    "{name!r} is not one.",
                    name=name,
                )
            )


def _is_script(name: str | None) -> bool:
    return bool(name and (name.endswith(SCRIPTS) or not CLASS.fullmatch(name.strip())))
