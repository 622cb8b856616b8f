"""Refuse a setting or feature that the simulator does not model: it could change the result."""

import difflib
import re
from typing import NoReturn

from mrlab.errors import NotModelledError
from mrlab.messages import deferred, tr
from mrlab.planning.plan import BLOCK_SIZE, Step
from mrlab.planning.scripts import NO_MAPPER

MODELLED = {
    "mapred.input.dir.recursive",
    "mapred.partitioner.class",
    "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs",
    "mapreduce.input.fileinputformat.input.dir.recursive",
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
    "stream.non.zero.exit.is.failure",
    "stream.num.map.output.key.fields",
    "stream.num.reduce.output.key.fields",
    "stream.reduce.input.field.separator",
    "stream.reduce.output",
    "stream.reduce.output.field.separator",
}
# These decide where and how fast a job runs, and what it logs, not what it writes.
HARMLESS = re.compile(
    r"""yarn\..* | dfs\.(replication|client\..*) | io\.file\.buffer\.size | hadoop\.job\.ugi
    | stream\.(jobconf\.truncate\.limit|tmpdir)
    | mapred\.(child|(map|reduce)\.child)\.(java\.opts|ulimit|log\.level)
    | mapreduce\.job\.(name|queuename|priority|tags|acl-.*|jvm\.numtasks|heap\..*|running\..*)
    | mapreduce\.job\.(ubertask|reduce\.slowstart|speculative|reducer|split\.metainfo)\..*
    | mapreduce\.job\.(max\.split\.locations|maxtaskfailures\..*|userlog\..*)
    | mapreduce\.(job|job\.am|map|reduce)\.node-label-expression
    | mapreduce\.(map|reduce)\.(memory\.mb|cpu\.vcores|java\.opts|maxattempts|speculative)
    | mapreduce\.(map|reduce)\.log\.level | mapreduce\.am\.max-attempts
    | mapreduce\.map\.(output\.compress(\.codec)?|sort\.spill\.percent)
    | mapreduce\.reduce\.(shuffle|merge|input\.buffer|markreset)\..*
    | mapreduce\.task\.(timeout|(io\.sort|userlog|files\.preserve|exit|stuck)\..*)
    | mapreduce\.(client|ifile|fileoutputcommitter\.algorithm)\..*
    | mapreduce\.input\.fileinputformat\.list-status\..*
    # A codec counts only where the output is compressed, and Streaming never reads the others.
    | mapreduce\.output\.fileoutputformat\.compress\.(codec|type)
    | mapreduce\.input\.fileinputformat\.split\.(maxsize|minsize\.per\.(node|rack))""",
    re.VERBOSE,
)
# The simulator models these as Hadoop has them unless it is told otherwise.
DEFAULTS = {
    "dfs.blocksize": (str(BLOCK_SIZE), "128m"),
    "mapreduce.framework.name": ("yarn",),
    "mapreduce.job.counters.max": ("120",),
    "mapreduce.map.combine.minspills": ("3",),
    "mapreduce.map.failures.maxpercent": ("0",),
    "mapreduce.map.skip.maxrecords": ("0",),
    "mapreduce.output.fileoutputformat.compress": ("false",),
    "mapreduce.reduce.failures.maxpercent": ("0",),
    "mapreduce.reduce.skip.maxgroups": ("0",),
    "mapreduce.task.profile": ("false",),
    "stream.map.input": ("text",),
    "stream.map.input.field.separator": ("\t",),
    "stream.map.input.ignoreKey": ("true",),
    "stream.reduce.input": ("text",),
    "stream.stderr.reporter.prefix": ("reporter:",),
}
# Any other name is the job's own, and only reaches its tasks' environment.
HADOOPS_OWN = re.compile(r"(mapred|mapreduce|stream|map|reduce|io|fs|dfs|hadoop|textinputformat)\.")

OFFSETS = deferred(
    "Hadoop runs it for a job with no mapper, and it puts each line's position in the file before "
    'the line, as its key. For that, use engine="hadoop". For the lines alone, the mapper is cat.'
)


def refuse(step: Step, sentence: str, name: str = "", advice: str = "") -> NoReturn:
    problem = tr(sentence, name=name, step=step)
    advice = advice or tr('Run it with engine="hadoop".')
    raise NotModelledError.tr("{problem} {advice}", problem=problem, advice=advice)


def check_step(step: Step) -> None:
    if (kind := step.description["type"]) != "streaming":
        what = deferred("The simulator does not model a {name} step ({step}).")
        refuse(step, what, kind, tr("Run it with mrjob itself."))
    for name in step.program.java:
        refuse(step, deferred("The simulator does not model {name} ({step})."), name)
    for name in step.program.overrides:
        refuse(step, deferred("The simulator does not model a job's own {name}() ({step})."), name)
    for name in step.java_classes.values():
        what = deferred("The simulator does not model Hadoop's Java code for {name} ({step}).")
        refuse(step, what, name, tr(OFFSETS) if name == NO_MAPPER else "")
    _check_conf(step)


def _check_conf(step: Step) -> None:
    for name, value in step.conf.items():
        if HARMLESS.fullmatch(name) or value.lower() in DEFAULTS.get(name, ()):
            continue
        if "${" in value:
            what = deferred(
                "The simulator does not model how Hadoop expands ${{...}} in {name} ({step})."
            )
            refuse(step, what, name)
        if HADOOPS_OWN.match(name) and name not in MODELLED:
            similar = difflib.get_close_matches(name, MODELLED, n=1, cutoff=0.9)
            advice = tr("Did you mean {name}?", name=similar[0]) if similar else ""
            what = deferred("The simulator does not model the setting {name} ({step}).")
            refuse(step, what, name, advice)
