"""Data by name. data/catalogue.toml says where each comes from, and under what licence."""

import hashlib
import os
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from mrlab.errors import InputError
from mrlab.host.folders import bundled, cache_folder, new_folder, write_files


def catalogue() -> dict[str, dict[str, str]]:
    return tomllib.loads((bundled("data") / "catalogue.toml").read_text(encoding="utf-8"))


def corpus(name: str) -> Path:
    """The UTF-8 file or folder of a corpus. A large one is fetched or generated on first use."""
    entries = catalogue()
    if name not in entries:
        raise InputError.tr(
            "There is no corpus named {name!r}. There are: {names}.",
            name=name,
            names=", ".join(entries),
        )
    entry = entries[name]
    version = entry.get("sha256", "")[:8] or entry.get("seed")
    if not version:
        return bundled("data") / entry["path"]
    folder = cache_folder() / "corpora" / f"{name}-{version}"
    if not folder.is_dir():
        _prepare(name, entry, folder)
    return folder / entry["path"]


def _prepare(name: str, entry: dict[str, str], folder: Path) -> None:
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / ".lock"):  # two notebooks may ask at once
        if not folder.is_dir():
            files = _files(name, entry)
            with new_folder(folder) as draft:
                write_files(draft, {path: text.encode() for path, text in files.items()})


def _files(name: str, entry: dict[str, str]) -> dict[str, str]:
    from mrlab.corpora.converters import CONVERTERS
    from mrlab.corpora.weblog import generate

    if "seed" in entry:
        return generate(int(entry["seed"]))
    return CONVERTERS[name](fetch_download(name, entry))


def fetch_download(name: str, entry: dict[str, str]) -> Path:
    from mrlab.host.downloads import DownloadError, download
    from mrlab.host.packages import fetch_package

    target = cache_folder() / "downloads" / entry["download"]
    try:
        with TemporaryDirectory() as folder:
            if mirror := os.environ.get("MRLAB_CORPUS_MIRROR"):
                download(f"{mirror.rstrip('/')}/{target.name}", target, entry["sha256"])
            elif "url" in entry:
                download(entry["url"], target, entry["sha256"])
            elif not _is_whole(target, entry["sha256"]):
                package = fetch_package(entry["package"], entry["sha256"], Path(folder))
                download(package.as_uri(), target, entry["sha256"])
    except DownloadError as error:
        raise InputError.tr(
            "The corpus {name!r} is not on this machine yet. {error}\n"
            "With no network, put a copy of that download at {target}.",
            name=name,
            error=error,
            target=target,
        ) from None
    return target


def _is_whole(file: Path, sha256: str) -> bool:
    return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == sha256
