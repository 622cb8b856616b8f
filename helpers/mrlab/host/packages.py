"""Fetch a package's file through pip, so that the user's mirror, proxy and certificates apply."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

from mrlab.host.downloads import DownloadError, without_password
from mrlab.host.folders import write_files

PAUSES = (0, 2, 8)  # seconds before each try of a busy mirror
OPTIONS = ["-vv", "--no-input", "--no-deps", "--use-pep517", "--no-build-isolation"]
# pip asks setuptools for a source archive's name and version, and setuptools runs its setup.py.
# This replaces setuptools, and copies the answer from the archive.
BACKEND = b"""
import email, pathlib

class __legacy__:
    def prepare_metadata_for_build_wheel(folder, config_settings=None):
        metadata = pathlib.Path("PKG-INFO").read_bytes()
        name = "{Name}-{Version}.dist-info".format_map(email.message_from_bytes(metadata))
        pathlib.Path(folder, name).mkdir()
        pathlib.Path(folder, name, "METADATA").write_bytes(metadata)
        return name
"""


def fetch_package(requirement: str, sha256: str, folder: Path) -> Path:
    """The wheel or source archive with this sum, in an empty `folder`. None of its code is run."""
    files = {
        "setuptools/__init__.py": b"",
        "setuptools/build_meta.py": BACKEND,
        "wanted.txt": f"{requirement} --hash=sha256:{sha256}".encode(),
    }
    write_files(folder, files)
    for pause in PAUSES:
        time.sleep(pause)
        done = _pip_download(folder)
        if done.returncode == 0:
            return next((folder / "fetched").iterdir())
        # Where it can't reach a mirror, pip's error says only that there is no such package.
        causes = re.findall(r"(?m)^ *(?:Could not fetch URL|ERROR:) .*", done.stdout + done.stderr)
        cause = "\n".join(map(str.strip, causes)) or done.stderr.strip()
        if not re.search(r"\b429 Client Error", cause):  # pip asks again after other refusals
            break
    raise DownloadError.tr(
        "pip can't fetch {requirement}:\n{reason}",
        requirement=requirement,
        reason=without_password(cause),
    )


def _pip_download(folder: Path) -> subprocess.CompletedProcess[str]:
    places = ["--requirement", str(folder / "wanted.txt"), "--dest", str(folder / "fetched")]
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    return subprocess.run(
        [sys.executable, "-m", "pip", "download", *OPTIONS, *places],
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
        errors="replace",
    )
