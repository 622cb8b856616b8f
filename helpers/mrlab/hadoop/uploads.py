"""Send a job's files to the cluster. An input that is not tiny is kept there for later runs."""

import hashlib
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import groupby

from mrlab.errors import HadoopError
from mrlab.hadoop.targets import Target
from mrlab.hadoop.workspace import Workspace
from mrlab.host.memory import MB
from mrlab.inputs import InputFile, LargeFile, Text

ALONE = 16 * MB  # a file of this size gets a folder of its own
WORTH_KEEPING = MB  # less than this is sent sooner than it is looked up
DAYS_KEPT = 7
ENTRY = re.compile(r"\d+-[0-9a-f]{32}")  # the day of its upload, and its digest


class Upload:
    """The files of one job. Small ones travel together, since each trip may start a JVM."""

    def __init__(self, space: Workspace) -> None:
        self.space = space
        self.inputs: dict[str, Text] = {}  # by their paths on the cluster
        self._small: dict[str, Text] = {}

    @cached_property
    def folder(self) -> str:
        return self.space.new_path("job")

    def paths(self, files: list[Text]) -> list[str]:
        """Paths under which Hadoop finds these files, in this order."""
        paths = []
        for is_there, run in groupby(files, lambda file: bool(self.place(file))):
            if is_there:
                there = [(self.place(file), file) for file in run]
                self.inputs.update(there)
                paths += [path for path, _ in there]
            else:
                paths += map(self.folder_of, _numbered(list(run)))
        return paths

    def place(self, file: Text) -> str:
        """Its path, if an earlier job has left it on this cluster."""
        place = file.place if isinstance(file, LargeFile) else None
        return place.path if place and place.cluster == self.space.target.name else ""

    def folder_of(self, files: dict[str, Text]) -> str:
        """A folder that holds just these files, at the latest after `send`."""
        digest, known = _digest(files), self.space.uploaded
        if digest not in known:
            if sum(file.size for file in files.values()) >= WORTH_KEEPING:
                known[digest] = _kept_copy(self.space, files, digest)
            else:
                folder = f"input-{len(known)}"
                known[digest] = f"{self.folder}/{folder}"
                self._small |= {f"{folder}/{name}": file for name, file in files.items()}
        self.inputs |= {f"{known[digest]}/{name}": file for name, file in files.items()}
        return known[digest]

    def send(self, more: Mapping[str, bytes]) -> None:
        self.space.target.upload(self._small | as_files(more), self.folder)


def as_files(files: Mapping[str, bytes]) -> dict[str, Text]:
    return {name: InputFile(name, "", data) for name, data in files.items()}


def _numbered(files: list[Text]) -> Iterator[dict[str, Text]]:
    """A folder for each large file, so that it is not sent again when another file changes.

    Hadoop would skip `_a.txt`, and take `[1]` for a pattern. Numbers keep the order, too.
    """
    for is_large, run in groupby(files, lambda file: file.size >= ALONE):
        for group in [[file] for file in run] if is_large else [list(run)]:
            yield {
                f"{number:05d}.{'txt' if file.splittable else 'gz'}": file
                for number, file in enumerate(group)
            }


def _digest(files: dict[str, Text]) -> str:
    """A digest of the files' bytes and names. A task is told its file's name, so that counts."""
    listing = [(name, file.uri, file.digest) for name, file in files.items()]
    return hashlib.sha256(ascii(listing).encode()).hexdigest()[:32]


def _kept_copy(space: Workspace, files: dict[str, Text], digest: str) -> str:
    """The folder of an earlier run's copy of these files, or else of a new copy.

    A Java main may write in or beside its input, so a copy with other files in it is dropped.
    """
    target, today = space.target, int(time.time() // 86_400)
    draft = f"{space.folder}/{today}-{digest}"
    files = {f"input/{name}": file for name, file in files.items()}
    for name, held in _entries(target).items():
        day, _, its_digest = name.partition("-")
        is_usable = its_digest == digest and today - int(day) < DAYS_KEPT
        if is_usable and held == files.keys():
            return f"{target.kept_inputs}/{name}/input"
        if is_usable or today - int(day) > DAYS_KEPT:  # for a day, no new job has taken an old one
            target.remove(f"{target.kept_inputs}/{name}")
    target.upload(files, draft)
    with suppress(HadoopError):  # another run may have been quicker
        target.make_folder(target.kept_inputs)
        target.move(draft, target.kept_inputs)
        return f"{target.kept_inputs}/{today}-{digest}/input"
    return f"{draft}/input"


def _entries(target: Target) -> dict[str, set[str]]:
    """The files of each kept copy."""
    entries: dict[str, set[str]] = {}
    for path in target.sizes(target.kept_inputs):
        name, _, inner = path.partition("/")
        if ENTRY.fullmatch(name):
            entries.setdefault(name, set()).add(inner)
    return entries
