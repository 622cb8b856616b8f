"""What the simulator does not model it refuses by name: ignoring it could change the result."""

import difflib
import re
from typing import NoReturn

from mrlab.errors import NotModelledError
from mrlab.plan import Step

MODELLED = {
    "mapred.partitioner.class",
    "mapreduce.input.fileinputformat.split.minsize",
    "mapreduce.job.maps",
    "mapreduce.job.output.key.comparator.class",
    "mapreduce.job.reduces",
    "mapreduce.map.output.key.field.separator",
    "mapreduce.output.textoutputformat.separator",
    "mapreduce.partition.keycomparator.options",
    "mapreduce.partition.keypartitioner.options",
    "num.key.fields.for.partition",
    "stream.map.output",
    "stream.map.output.field.separator",
    "stream.num.map.output.key.fields",
    "stream.num.reduce.output.key.fields",
    "stream.reduce.input.field.separator",
    "stream.reduce.output",
    "stream.reduce.output.field.separator",
}
# These decide where and how fast a job runs, not what it writes.
HARMLESS = re.compile(
    r"""yarn\..* | dfs\.replication
    | mapreduce\.job\.(name|queuename|priority|tags|ubertask\..*|reduce\.slowstart\..*)
    | mapreduce\.(map|reduce)\.(memory\.mb|cpu\.vcores|java\.opts|maxattempts|speculative)
    | mapreduce\.task\.(timeout|io\.sort\..*) | mapreduce\.map\.output\.compress(\.codec)?
    | mapreduce\.input\.fileinputformat\.split\.maxsize""",  # which Streaming never reads
    re.VERBOSE,
)
# Any other name is the job's own, and only reaches its tasks' environment.
HADOOPS_OWN = re.compile(r"(mapred|mapreduce|stream|map|reduce|io|fs|dfs|hadoop|textinputformat)\.")


def refuse(step: Step, what: str, advice: str = 'Run it with engine="hadoop".') -> NoReturn:
    raise NotModelledError(f"The simulator does not model {what} ({step}). {advice}")


def check_step(step: Step) -> None:
    if step.description["type"] != "streaming":
        refuse(step, f"a {step.description['type']} step", "Run it with mrjob itself.")
    if step.description.get("input_manifest"):
        refuse(step, "mapper_raw", "Run it with mrjob itself.")
    for name in step.program.java:
        refuse(step, name)
    for name in step.program.overrides:
        refuse(step, f"a job's own {name}()")
    for name in step.commands:
        refuse(step, f"the shell command in {name}")
    _check_conf(step)
    if step.program.sort_values and step.has("combiner") and step.has("reducer"):
        refuse(
            step,
            "SORT_VALUES with a combiner",
            "On Hadoop the combiner undoes the sorting of values. Take one of them out.",
        )


def _check_conf(step: Step) -> None:
    for name in step.conf:
        if HADOOPS_OWN.match(name) and name not in MODELLED and not HARMLESS.fullmatch(name):
            if similar := difflib.get_close_matches(name, MODELLED, n=1, cutoff=0.9):
                refuse(step, f"the setting {name}", f"Did you mean {similar[0]}?")
            refuse(step, f"the setting {name}")
