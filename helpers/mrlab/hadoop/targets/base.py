"""What a job needs of any cluster."""

import re
import shlex
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from mrlab.errors import HadoopError
from mrlab.host.streams import Blocks
from mrlab.inputs import Text
from mrlab.messages import tr


class Client(Protocol):
    """What we use of a process."""

    def poll(self) -> int | None: ...
    def wait(self) -> int | None: ...
    def kill(self) -> None: ...


class Target(ABC):
    """A cluster to which jobs go."""

    name: str  # results keep it and programs compare it, so it is the same in every locale
    runner_options: dict[str, Any]  # for mrjob's Hadoop runner
    environment: dict[str, str]
    has_our_packages: bool  # its workers run this very Python
    kept_inputs: str  # the user's folder for inputs that later runs may need again
    java_level: int  # the version of the language that Java jobs are compiled as

    @property
    @abstractmethod
    def label(self) -> str:
        """Its name in the user's language."""

    @abstractmethod
    def program(self, words: list[str]) -> list[str]:
        """What to execute for a command such as `hadoop fs -ls`."""

    @abstractmethod
    def make_run_folder(self, folder: str) -> str:
        """Make the folder of a run, and return its URI."""

    @abstractmethod
    def make_folder(self, remote: str) -> None: ...

    @abstractmethod
    def own_path(self, uri: str) -> str:
        """A user's hdfs:// path, as the other methods take it."""

    @abstractmethod
    def upload(self, files: Mapping[str, Text], remote: str) -> None:
        """Write the files to a new folder."""

    @abstractmethod
    def sizes(self, remote: str) -> dict[str, int]:
        """The size of each file in or below a folder, by its path from there. It may be absent."""

    @abstractmethod
    def read(self, remote: str) -> Blocks: ...

    @abstractmethod
    def fetch(self, names: Mapping[str, list[str]]) -> Iterator[tuple[str, str, bytes]]:
        """Download small files, named by folder. Yields the folder, name and bytes of each."""

    @abstractmethod
    def move(self, remote: str, destination: str) -> None:
        """Move a file or folder. As with `mv`, it goes into a destination that is a folder."""

    @abstractmethod
    def kill(self, application: str) -> None:
        """Kill an application, and wait until it has ended."""

    @abstractmethod
    def task_logs(self, application: str, name: str = "stderr") -> str: ...

    def start_client(self, words: list[str], log: Path, cwd: Path | None) -> Client:
        """Start a command. It writes the files stdout and stderr in the folder `log`."""
        with (log / "stdout").open("wb") as out, (log / "stderr").open("wb") as err:
            return subprocess.Popen(
                self.program(words),
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                cwd=cwd,
                env=self.environment,
                start_new_session=True,  # an interrupt must reach us first, while the id is known
            )

    def start_step(self, words: list[str], log: Path, cwd: Path | None) -> Client:
        """Start a Streaming command of our own, which has no relative path in it."""
        return self.start_client(words, log, cwd)

    def remove(self, remote: str) -> None:
        self.call("hadoop", "fs", "-rm", "-r", "-f", "-skipTrash", literal(remote))

    def is_absent(self, remote: str) -> bool:
        done = self._run(words := ["hadoop", "fs", "-test", "-e", literal(remote)])
        # 1 is also the status of a test that could not be made, as in another user's folder.
        if done.returncode not in (0, 1) or re.search("(?m)^-?test: ", done.stderr):
            raise command_error(words, done.stdout, done.stderr)
        return done.returncode == 1

    def trouble(self) -> str | None:
        """Why a running job can no longer finish."""
        return None

    def footnote(self, job_id: str | None) -> str:
        """The last line of an error, which says where the job ran."""
        if job_id:
            return tr("({job_id}, on {cluster})", job_id=job_id, cluster=self.label)
        return tr("(on {cluster})", cluster=self.label)

    def call(self, *words: str) -> str:
        done = self._run(list(words))
        if done.returncode:
            raise command_error(words, done.stdout, done.stderr)
        return done.stdout

    def _run(self, words: list[str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            self.program(words),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=self.environment,
        )


def command_error(words: Sequence[str], stdout: str, stderr: str) -> HadoopError:
    lines = [line for line in stderr.splitlines() if not line.startswith("\t")]
    problems = [line for line in lines if " INFO " not in line] or stdout.splitlines()
    headline = tr("`{command}` failed:", command=shlex.join(words))
    return HadoopError("\n".join([headline, *problems[-12:]]))


def literal(path: str) -> str:
    """The path with its wildcards escaped, since `hadoop fs` takes every path for a pattern."""
    return re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", path)
