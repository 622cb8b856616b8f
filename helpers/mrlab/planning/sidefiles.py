"""The distributed cache: the files that every task finds in its working folder."""

import codecs
import os
import shutil
import tarfile
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from mrlab.errors import InputError

SideFile = str | os.PathLike[str] | bytes
Download = Callable[[str, Path], object]  # copies an hdfs:// file or folder to a new local path


class SideFiles:
    """The side files of one job. Those in HDFS are only noted until `fetch` is called."""

    def __init__(self, given: Mapping[str, SideFile]) -> None:
        self.files: dict[str, bytes] = {}
        self.remote: dict[str, str] = {}  # URIs, by their names in a task
        self._remote_archives: dict[str, str] = {}
        self._given = set(given)
        for name, source in given.items():
            self._put(name, source)

    def add(self, spec: str) -> None:
        """Take a file or folder named as mrjob names it: `path` or `path#name`."""
        path, name = path_and_name(spec)
        if name not in self._given:  # files={...} replaces the job's own
            self._put(name, spec.partition("#")[0] if is_remote(spec) else path)

    def add_option(self, spec: str) -> str:
        """Take the file of an option such as --stopwords, and return its name in a task."""
        if spec in self._given or spec in self.remote:
            return spec
        path, name = path_and_name(spec)
        while name in self.files or name in self.remote or name.startswith("-"):
            name = f"1-{name}"
        self._put(name, path)
        return name

    def add_archive(self, spec: str) -> None:
        """Unpack an archive into a folder of the archive's name, as Hadoop does."""
        path, name = path_and_name(spec)
        if is_remote(spec):
            self._remote_archives[name] = spec.partition("#")[0]
        else:
            self._unpack(name, path)

    def fetch(self, download: Download) -> None:
        """Add those that are in HDFS to `files`, so that they travel as local ones do."""
        for uris, add in ((self.remote, self._put), (self._remote_archives, self._unpack)):
            for name, uri in uris.items():
                with TemporaryDirectory(prefix="mrlab-fetched-") as folder:
                    download(uri, copy := Path(folder, "copy"))
                    add(name, copy)

    def _unpack(self, name: str, path: Path) -> None:
        with TemporaryDirectory() as folder:
            try:
                if zipfile.is_zipfile(path):
                    shutil.unpack_archive(path, folder, "zip")
                else:
                    shutil.unpack_archive(path, folder, "tar", filter="data")
            except (OSError, tarfile.TarError) as error:
                raise InputError.tr(
                    "Can't unpack the archive {path}: {error}", path=path, error=error
                ) from None
            self._put(name, folder)

    def _put(self, name: str, source: SideFile) -> None:
        if not PurePath(name).name or PurePath(name).anchor or ".." in PurePath(name).parts:
            raise InputError.tr(
                "{name!r} can't name a side file: use a name such as 'stop.txt'.", name=name
            )
        if is_remote(source):
            self.remote[name] = str(source)
            return
        for inner_name, data in _contents(name, source).items():
            if self.files.setdefault(inner_name, data) != data:
                raise InputError.tr("Two different side files are named {name!r}.", name=inner_name)


def clean_scripts(files: dict[str, bytes], words: list[str]) -> None:
    """Take CRs and a BOM out of the scripts that a command names. sh would read them as code."""
    for name in files.keys() & words:
        data = files[name].removeprefix(codecs.BOM_UTF8)
        if data.startswith(b"#!") or name.endswith((".sh", ".awk", ".sed")):
            files[name] = data.replace(b"\r\n", b"\n")


def is_remote(path: object) -> bool:
    return isinstance(path, str) and path.startswith("hdfs://")


def path_and_name(spec: str) -> tuple[Path, str]:
    """The two parts of `path#name`. With no name, the file keeps its own."""
    path, mark, name = spec.rpartition("#")
    if not mark or "/" in name or os.sep in name or Path(spec).exists():
        path, name = spec, ""
    return Path(path).expanduser(), name or Path(path).name


def _contents(name: str, source: SideFile) -> dict[str, bytes]:
    if isinstance(source, bytes):
        return {name: source}
    path = Path(source).expanduser()
    try:
        if not path.is_dir():
            return {name: path.read_bytes()}
        files = [f for f in path.rglob("*") if f.is_file() and f.parent.name != "__pycache__"]
        return {f"{name}/{f.relative_to(path).as_posix()}": f.read_bytes() for f in sorted(files)}
    except OSError as error:
        raise InputError.tr(
            "Can't read the side file {path}: {reason}.", path=path, reason=error.strerror
        ) from None
