"""Run Hadoop's own commands, from Python or a shell, and read the logs of a job."""

import os
import shlex
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, NoReturn

from mrlab.errors import HadoopError, InputError
from mrlab.hadoop.client import ClientLog, run_client
from mrlab.hadoop.errors import JobKilledInterrupt, brief_interrupts
from mrlab.hadoop.local.cluster import ensure_cluster
from mrlab.hadoop.local.jvm import is_plain, java_environment, plain_temporary_folder
from mrlab.hadoop.local.shell import java_words
from mrlab.hadoop.streaming import SiteSettings
from mrlab.hadoop.targets import Target, chosen_target
from mrlab.hadoop.targets.base import command_error

FILE_OPTIONS = ("-files", "-archives", "-libjars", "-file")
JVM_NOISE = ("log4j:", "SLF4J:", "WARNING:", "INFO:", "OpenJDK ")


class Printout(str):
    """A string that displays as it would in a terminal."""

    def __repr__(self) -> str:
        return self.rstrip("\n")


def command(line: str | list[str]) -> str:
    """Run a `hadoop`, `hdfs`, `yarn` or `mapred` command, and return its standard output.

    A string is split as a shell would split it, but no shell runs. $HADOOP_STREAMING_JAR
    stands for the streaming jar. A command that fails raises an error. An interrupt kills
    the command's job, and removes the -output folder that the job made.
    """
    words = _words(line)
    with brief_interrupts():
        target = chosen_target()
        if "$HADOOP_STREAMING_JAR" in words:
            jar = SiteSettings(target).get_hadoop_streaming_jar()
            words[words.index("$HADOOP_STREAMING_JAR")] = jar
        return Printout(_run_job(target, words) if _runs_a_job(words) else target.call(*words))


def exec_command(words: list[str]) -> NoReturn:
    """Replace this process with a command for the cluster on this machine."""
    words, cluster = _words(words), ensure_cluster()
    words = java_words(cluster, with_plain_paths(words, f"{cluster.folder}/tmp"))
    os.execve(words[0], words, java_environment(cluster))


def _words(line: str | list[str]) -> list[str]:
    try:
        words = shlex.split(line.replace("\\\n", " ")) if isinstance(line, str) else line
    except ValueError:
        raise InputError.tr(
            "This command has a quote that is not closed: {line}", line=line
        ) from None
    program, *args = [str(word) for word in words] or [""]
    if program not in ("hadoop", "hdfs", "yarn", "mapred"):
        raise InputError.tr(
            "A command starts with hadoop, hdfs, yarn or mapred, not {program!r}.", program=program
        )
    return [program, *args]


def _run_job(target: Target, words: list[str]) -> str:
    output = next((value for flag, value in pairwise(words) if flag == "-output"), None)
    new_folder = output if output and target.is_absent(output) else None
    with TemporaryDirectory(prefix="mrlab-run-", dir=plain_temporary_folder()) as folder:
        log = ClientLog(Path(folder))
        try:
            succeeded = run_client(
                target, with_plain_paths(words, folder), log, " ".join(words[:2])
            )
        except JobKilledInterrupt:
            if new_folder:  # half written, it would make Hadoop refuse the same command next time
                with suppress(HadoopError):
                    target.remove(new_folder)
            raise
        if succeeded:
            return log.read("stdout")
        if log.guard_reason:
            raise HadoopError(log.guard_reason)
        raise command_error(words, log.read("stdout"), log.read("stderr"))


def _runs_a_job(words: list[str]) -> bool:
    return " ".join(words[:2]) in ("hadoop jar", "yarn jar", "mapred streaming")


def with_plain_paths(words: list[str], links: str) -> list[str]:
    """The command, naming each awkward folder by a link that this puts in the folder `links`.

    Hadoop reads the absolute path of each of -files as a URI, where a space is an error.
    """
    if not _runs_a_job(words):  # fsck has a -files of its own
        return words
    return [
        ",".join(_through_link(item, links) for item in word.split(","))
        if before in FILE_OPTIONS
        else word
        for before, word in zip(["", *words], words, strict=False)
    ]


def _through_link(item: str, links: str) -> str:
    name, mark, alias = item.partition("#")
    path = Path(name).absolute()
    is_local = name and Path(name.removesuffix("*")).exists()
    if not is_local or is_plain(path.parent):
        return item
    link = Path(mkdtemp(dir=links), "folder")
    link.symlink_to(path.parent)
    return f"{link / path.name}{mark}{alias}"


def logs(result: Any) -> str:
    """What the containers of a result's jobs wrote to standard error."""
    if not getattr(result, "job_ids", None):
        raise InputError.tr('Only a result of engine="hadoop" that has `job_ids` has logs.')
    with brief_interrupts():
        target = chosen_target()
        text = "".join(target.task_logs(j.replace("job", "application")) for j in result.job_ids)
    return Printout(
        "".join(line for line in text.splitlines(True) if not line.startswith(JVM_NOISE))
    )
