"""Side files that are in HDFS. They are fetched, and then travel as local ones do."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from mrlab.errors import InputError
from mrlab.inputs import is_hdfs
from mrlab.messages import tr
from mrlab.planning import options
from mrlab.planning.javafile import JavaFile
from mrlab.planning.jobfile import JobFile
from mrlab.planning.scripts import Scripts
from mrlab.planning.sidefiles import SideFile, SideFiles, path_and_name
from mrlab.runner.request import Request

if TYPE_CHECKING:
    from mrlab.hadoop.workspace import Workspace


@contextmanager
def fetched(request: Request, file: JobFile, space: Workspace | None) -> Iterator[Request]:
    """The same request, with a local copy of each."""
    files, archives = _named_by_job(file, request.args)
    given = {name: str(uri) for name, uri in request.files.items() if is_hdfs(uri)}
    files = {name: uri for name, uri in files.items() if name not in request.files} | given
    if not (files or archives):
        yield request
        return
    if not space:
        raise InputError(tr('The simulator can\'t read hdfs:// side files. Use engine="hadoop".'))
    with TemporaryDirectory(prefix="mrlab-fetched-") as folder:
        copies: dict[str, SideFile] = {}
        unpacked = SideFiles({})
        for number, (name, uri) in enumerate((files | archives).items()):
            copy = _fetch(space, uri, Path(folder, str(number)))
            if name in archives:
                unpacked.add_archive(f"{copy}#{name}")
            else:
                copies[name] = copy
        yield replace(request, files={**unpacked.files, **request.files, **copies})


def _named_by_job(file: JobFile, args: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Its files and its archives in HDFS, by their names in a task."""
    if isinstance(file, JavaFile) or not any("hdfs://" in text for text in [file.source, *args]):
        return {}, {}
    with file.blamed(), file.loaded() as module:
        job = options.parse(getattr(module, file.class_name), args)
    if isinstance(job, Scripts):
        return _by_name(job.FILES), _by_name(job.ARCHIVES)
    return _by_name(job.options.upload_files or []), {}


def _by_name(specs: list[str]) -> dict[str, str]:
    return {path_and_name(spec)[1]: spec.partition("#")[0] for spec in specs if is_hdfs(spec)}


def _fetch(space: Workspace, uri: str, copy: Path) -> Path:
    from mrlab.hadoop.targets.base import literal

    space.target.call("hadoop", "fs", "-get", literal(uri), copy.as_uri())
    return copy
