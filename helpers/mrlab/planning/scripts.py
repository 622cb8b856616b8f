"""`mrlab.streaming`: plain scripts as a job. It is an MRJob whose one step is made of commands."""

import filecmp
import os
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path, PurePath
from typing import Any

from mrjob.conf import combine_jobconfs
from mrjob.job import MRJob
from mrjob.protocol import TextProtocol
from mrjob.step import MRStep

from mrlab.errors import InputError
from mrlab.host.punctuation import check_punctuation
from mrlab.planning.jobfile import JobFile, modules_beside, stand_in
from mrlab.planning.sidefiles import is_remote, path_and_name

Paths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]

# Hadoop cuts a command at spaces and at quotes. There is no shell, and no backslash.
WORD = re.compile(r"""'([^']*)'?|"([^"]*)"?|([^ '"]+)""")
SHELL_SIGNS = {"|", "<", ">", ">>", "&&", "||", ";"}
NO_MAPPER = "org.apache.hadoop.mapred.lib.IdentityMapper"
NO_REDUCER = ("NONE", "org.apache.hadoop.mapred.lib.IdentityReducer")
PATIENCE = 60_000  # milliseconds; Hadoop's ten minutes are long to wait for an endless loop


def streaming(
    mapper: str,
    reducer: str | None = None,
    *,
    combiner: str | None = None,
    files: Paths = (),
    archives: Paths = (),
    jobconf: Mapping[str, Any] | None = None,
    cmdenv: Mapping[str, Any] | None = None,
) -> type:
    """A job made of commands that read lines and print lines, as in Hadoop Streaming.

    mapper, reducer, combiner   commands, such as "python3 map.py" or "wc -l"
    files     what each task needs besides the files that the commands name: "path" or "path#name"
    archives  the same, for .zip and .tar.gz files to unpack
    jobconf   Hadoop settings, such as {"mapreduce.job.reduces": 3}
    cmdenv    environment variables for the commands
    """
    commands = {"mapper": mapper, "combiner": combiner, "reducer": reducer}
    return scripts_job(commands, files, archives, jobconf or {}, cmdenv or {})


def scripts_job(
    commands: Mapping[str, str | None],
    files: Paths,
    archives: Paths,
    jobconf: Mapping[str, Any],
    cmdenv: Mapping[str, Any],
    **attributes: object,
) -> type:
    """The job of `streaming`. `attributes` are further ones of MRJob's, such as PARTITIONER."""
    reducer, settings = commands["reducer"], _as_text("jobconf", jobconf)
    given = {phase: text for phase, text in commands.items() if phase == "mapper" or text}
    if str(reducer).lower() == "aggregate":  # Hadoop takes it in any letter case
        given["reducer"] = "aggregate"
    if reducer in (None, *NO_REDUCER):  # Hadoop still sorts, unless it is told NONE
        given.pop("reducer", None)
        settings = {"mapreduce.job.reduces": "1"} | settings
    attributes |= {
        "FOLDER": str(Path.cwd()),
        "COMMANDS": {phase: split_words(phase, text) for phase, text in given.items()},
        "FILES": _absolute(files),
        "ARCHIVES": _absolute(archives),
        "JOBCONF": {"mapreduce.task.timeout": str(PATIENCE)} | settings,
        "CMDENV": _as_text("cmdenv", cmdenv),
        "MAP_ONLY": reducer == "NONE",
    }
    body = "".join(f"    {name} = {value!r}\n" for name, value in attributes.items())
    source = f"from {__name__} import Scripts\nclass Streaming(Scripts):\n{body}"
    return stand_in(JobFile(Path("Streaming").absolute(), source, "Streaming"))


def split_words(phase: str, command: object) -> list[str]:
    """A command's words, cut as Hadoop cuts them."""
    if not isinstance(command, str) or not command.strip(" '\""):
        raise InputError.tr(
            'The {phase} is a command, such as "python3 {phase}.py" or "cat", not {command!r}.',
            phase=phase,
            command=command,
        )
    found = WORD.findall(command)
    if signs := [bare for *_, bare in found if bare in SHELL_SIGNS]:
        raise InputError.tr(
            "Hadoop runs the {phase} with no shell, so {sign} would be only one more "
            "argument. For a shell, write: sh -c 'first | second'. If it is an argument, put "
            "it in quotes: '{sign}'",
            phase=phase,
            sign=signs[0],
        )
    return [word for word in map("".join, found) if word]


def _as_text(argument: str, settings: Mapping[str, Any]) -> dict[str, str]:
    if not isinstance(settings, Mapping):
        raise InputError.tr(
            "{argument} is a dict of names and values, not {settings!r}.",
            argument=argument,
            settings=settings,
        )
    return {str(name): text for name, text in combine_jobconfs(settings).items()}


def _absolute(paths: Paths) -> list[str]:
    if isinstance(paths, Mapping):
        raise InputError.tr('Here files are a list, such as ["stop.txt", "data/a.txt#names.txt"].')
    several = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [str(p if is_remote(p) else Path(p).expanduser().absolute()) for p in several]


class Scripts(MRJob):
    """A job of commands. It finds its files at each run, since a cell may write them later."""

    OUTPUT_PROTOCOL = TextProtocol
    FOLDER: str
    COMMANDS: dict[str, list[str]]
    CMDENV: dict[str, str]
    MAP_ONLY: bool

    def load_args(self, args: list[str]) -> None:
        super().load_args(args)
        self.options.cmdenv = self.CMDENV | (self.options.cmdenv or {})

    def steps(self) -> list[MRStep]:
        commands = {
            f"{phase}_cmd": [self._in_a_task(word) for word in words]
            for phase, words in self.COMMANDS.items()
        }
        return [MRStep(**commands, jobconf={"mapreduce.job.reduces": 0} if self.MAP_ONLY else {})]

    def files(self) -> list[str]:
        return [*self.FILES, *(f"{path}#{name}" for name, path in self.unlisted().items())]

    def archives(self) -> list[str]:
        return list(self.ARCHIVES)  # mrjob's own would take an hdfs:// one for a relative path

    @cached_property
    def listed(self) -> dict[str, Path]:
        """The files, folders and archives that the user sends, by their names in a task."""
        return {name: path for path, name in map(path_and_name, [*self.FILES, *self.ARCHIVES])}

    def unlisted(self) -> dict[str, Path]:
        """The files that the commands name or import, and that are not among those."""
        found: dict[str, Path] = {}
        for word in chain.from_iterable(self.COMMANDS.values()):
            name = self._sent_as(word)
            if script := self.listed.get(name) if name else self._own(word):
                helpers = [each for each in modules_beside(script) if each.name not in self.listed]
                _check_typing(script, *helpers)
                for path in helpers if name else [script, *helpers]:
                    other = self.listed.get(path.name) or found.setdefault(path.name, path)
                    _check_same_file(path, other)
        return found

    def _in_a_task(self, word: str) -> str:
        """The word as a task needs it. A file that was not listed has only its name there."""
        return self._sent_as(word) or (PurePath(word).name if self._own(word) else word)

    def _sent_as(self, word: str) -> str | None:
        """The path in a task, if the word names what was sent or something inside it."""
        if self.listed.keys() & PurePath(word).parts[:1]:
            return word.removeprefix("./")
        path = Path(self.FOLDER, word)
        for sent, name in map(path_and_name, self.FILES):
            if path.is_relative_to(sent) and os.path.isfile(path):  # noqa: PTH113 (long words)
                return PurePath(name, path.relative_to(sent)).as_posix()
        return None

    def _own(self, word: str) -> Path | None:
        """The user's file that this word names. /bin/cat is not one."""
        path = Path(self.FOLDER, word)
        is_file = os.path.isfile(path)  # noqa: PTH113 (long words)
        return path if is_file and not PurePath(word).is_absolute() else None


def _check_typing(*paths: Path) -> None:
    for path in paths:
        if path.suffix == ".py" and path.is_file():
            check_punctuation(path.name, path.read_bytes())


def _check_same_file(path: Path, other: Path) -> None:
    if path != other and not (other.exists() and filecmp.cmp(path, other, shallow=False)):
        raise InputError.tr(
            "{first} and {second} would both be {name} in a task's folder. Send their "
            "folders with files=, and the paths in the commands stay as they are. Or rename "
            "one of them.",
            first=other,
            second=path,
            name=path.name,
        )
