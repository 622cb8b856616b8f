"""Someone else's cluster, reached only through its commands."""

import os
import posixpath
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any
from urllib.parse import urlsplit

from mrjob.parse import is_uri

from mrlab.errors import InputError
from mrlab.hadoop.targets.base import Target, command_error, literal
from mrlab.host.folders import write_blocks
from mrlab.host.memory import MB
from mrlab.host.progress import byte_bar
from mrlab.host.streams import Blocks, blocks
from mrlab.inputs import Text, stored_blocks
from mrlab.messages import tr

# Below this level, the client prints neither a job's id nor its counters.
LOG_LEVEL = {"HADOOP_ROOT_LOGGER": "INFO,console"}
LOG_WAIT_SECONDS = 90
PIPED = 16 * MB
PATTERN_SIGNS = "* ? [ ] { } \\"
LISTED_FILE = re.compile(r"(?m)^-.*? (\d+) \d{4}-\d\d-\d\d \d\d:\d\d (.*)")  # its size and path


class SchoolCluster(Target):
    has_our_packages = False
    kept_inputs = "tmp/mrlab-inputs"  # in the home folder, which no other student shares
    java_level = 8  # its workers' Java can't be seen from here, and every one runs this

    def __init__(self, hadoop: str) -> None:
        if not (found := shutil.which(Path(hadoop).expanduser())):
            raise InputError.tr(
                "MRLAB_HADOOP must name a `hadoop` command, but is {hadoop!r}.", hadoop=hadoop
            )
        self.hadoop, self._as_given = Path(found).absolute(), hadoop
        self.name = f"the Hadoop of {hadoop}"
        self.environment = os.environ | LOG_LEVEL
        self.runner_options = {"hadoop_bin": [str(self.hadoop)]}

    @property
    def label(self) -> str:
        return tr("the Hadoop of {command}", command=self._as_given)

    def program(self, words: list[str]) -> list[str]:
        if words[0] in ("hadoop", str(self.hadoop)):
            return [str(self.hadoop), *words[1:]]
        beside = self.hadoop.with_name(words[0])
        return [str(beside) if beside.exists() else words[0], *words[1:]]

    def make_run_folder(self, folder: str) -> str:
        """Make the folder, and ask the cluster for its URI. mrjob would assume /user/LOGIN."""
        self.make_folder(folder)
        if is_uri(folder):
            return folder
        path = folder if folder.startswith("/") else f"{self._home()}/{folder}"
        return self._file_system() + path

    def _file_system(self) -> str:
        """The default file system, such as hdfs://master:8020, viewfs or an object store."""
        answer = self.call("hdfs", "getconf", "-confKey", "fs.defaultFS")
        address = urlsplit(answer.split()[-1])  # the client may log to stdout
        return f"{address.scheme}://{address.netloc}"

    def make_folder(self, remote: str) -> None:
        self.call("hadoop", "fs", "-mkdir", "-p", remote)

    def own_path(self, uri: str) -> str:
        if literal(uri) != uri:  # an escape helps only where the file is there already
            raise InputError.tr(
                "`hadoop fs` reads {uri} as a pattern, so it can't make that folder. Choose a "
                "name without these characters: {pattern_signs}",
                uri=uri,
                pattern_signs=PATTERN_SIGNS,
            )
        return uri.rstrip("/")

    def _home(self) -> str:
        """The user's home folder. No command prints it, so ask for each name up to the root."""
        for depth in count(2):
            upwards = ["./" + "../" * level for level in range(depth + 1)]
            names = re.findall(r"(?m)^/(.*)", self.call("hadoop", "fs", "-stat", "/%n", *upwards))
            if "" in names:
                break
        return "/".join(reversed(names[: names.index("") + 1]))

    def upload(self, files: Mapping[str, Text], remote: str) -> None:
        """Send small files with one command, which starts a JVM, and pipe each large one."""
        total = sum(file.size for file in files.values())
        with (
            TemporaryDirectory(prefix="mrlab-run-") as local,
            byte_bar(tr("Sending"), total) as counted,
        ):
            for name, file in files.items():
                Path(local, name).parent.mkdir(parents=True, exist_ok=True)
                if file.size < PIPED:
                    write_blocks(Path(local, name), counted(stored_blocks(file)))
            self.call("hadoop", "fs", "-put", Path(local).as_uri(), remote)
            for name, file in files.items():
                if file.size >= PIPED:
                    self._put(counted(stored_blocks(file)), f"{remote}/{name}")

    def _put(self, source: Iterator[bytes], remote: str) -> None:
        options = ["-put", "-", remote]  # if it ends early, its own error says why
        with self._piped(options, stdin=PIPE) as put, suppress(BrokenPipeError), put.stdin as pipe:
            pipe.writelines(source)

    def read(self, remote: str) -> Blocks:
        with self._piped(["-cat", literal(remote)], stdout=PIPE) as process:
            yield from blocks(process.stdout)

    @contextmanager
    def _piped(self, options: list[str], **pipes: int) -> Iterator[Any]:
        words = ["hadoop", "fs", *options]
        quiet = self.environment | {"HADOOP_ROOT_LOGGER": "OFF,console"}  # it may log to stdout
        with TemporaryFile() as log:
            streams: dict[str, Any] = {"stdin": DEVNULL, "stdout": log, "stderr": log} | pipes
            with Popen(self.program(words), env=quiet, **streams) as process:
                try:
                    yield process
                except BaseException:
                    process.kill()
                    raise
            if process.returncode:
                log.seek(0)
                raise command_error(words, "", log.read().decode(errors="replace"))

    def sizes(self, remote: str) -> dict[str, int]:
        words = ["hadoop", "fs", "-ls", "-R", literal(remote)]
        done = self._run(words)
        if done.returncode and "No such file or directory" not in done.stderr:
            raise command_error(words, done.stdout, done.stderr)
        folder = "/".join(remote.split("/")[-2:]) + "/"  # Hadoop may spell the rest otherwise
        listed = LISTED_FILE.findall(done.stdout)
        return {path.partition(folder)[2]: int(size) for size, path in listed}

    def fetch(self, names: Mapping[str, list[str]]) -> Iterator[tuple[str, str, bytes]]:
        with TemporaryDirectory(prefix="mrlab-run-") as local:
            self.call("hadoop", "fs", "-get", *map(literal, names), Path(local).as_uri())
            for folder in names:
                for name in names[folder]:
                    yield folder, name, Path(local, posixpath.basename(folder), name).read_bytes()

    def move(self, remote: str, destination: str) -> None:
        self.call("hadoop", "fs", "-mv", literal(remote), literal(destination))

    def kill(self, application: str) -> None:
        self.call("yarn", "application", "-kill", application)

    def task_logs(self, application: str, name: str = "stderr") -> str:
        deadline = time.monotonic() + LOG_WAIT_SECONDS
        while self._is_gathering_logs(application) and time.monotonic() < deadline:
            time.sleep(1)
        return self.call("yarn", "logs", "-applicationId", application, "-log_files", name)

    def _is_gathering_logs(self, application: str) -> bool:
        """Whether YARN has yet to finish the logs. It starts some seconds after a job's end."""
        report = self._run(["yarn", "application", "-status", application]).stdout
        return re.search("Log Aggregation Status : (NOT_START|RUNNING)", report) is not None
