"""`mrlab pack`: gather the labs, packages, corpora and jars, with their install script."""

import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

from mrlab.corpora import catalogue, fetch_download
from mrlab.course.handout import make_handout
from mrlab.errors import InputError, MrlabError
from mrlab.exercises.catalogue import course_labs
from mrlab.hadoop.local import jars
from mrlab.host.downloads import without_password
from mrlab.host.folders import cache_folder, install_record, new_folder
from mrlab.messages import current_locale, tr
from mrlab.offline import install


def make_pack(folder: Path, *, spark: bool = False, course: Path | None = None) -> None:
    if folder.exists():
        raise InputError.tr("{folder} exists. Name a new folder for the pack.", folder=folder)
    with_hadoop = os.name != "nt"  # on Windows it runs only in WSL, which needs a pack for Linux
    with new_folder(folder) as draft:
        make_handout(course_labs(course), draft / install.HANDOUT)
        corpora = _pack_corpora(draft / "corpora")
        if with_hadoop:
            _pack_jars(draft / "maven")
        _pack_wheels(draft / "wheels", spark)
        shutil.copyfile(install.__file__, draft / "install.py")
        about = {"system": install.this_system(), "locale": current_locale(), "corpora": corpora}
        contents = {**about, "hadoop": with_hadoop, "messages": _messages()}
        (draft / "pack.json").write_text(json.dumps(contents, indent=2), encoding="utf-8")


def _pack_corpora(folder: Path) -> list[str]:
    """Copy the corpora, and return their names. One that pip can't reach must be here already."""
    packed = []
    for name, entry in catalogue().items():
        is_here = "url" in entry and (cache_folder() / "downloads" / entry["download"]).is_file()
        if "package" in entry or is_here:
            _copy(fetch_download(name, entry), folder / entry["download"])
            packed.append(name)
    return packed


def _pack_jars(folder: Path) -> None:
    jars.fetch_jars()
    jars.fetch_compiler()
    for jar in [*jars.all_jars(), jars.COMPILER]:
        _copy(jar.path, folder / jar.address)


def _copy(file: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, target)


def _pack_wheels(folder: Path, spark: bool) -> None:
    """Fetch the wheels, in the versions that are installed here and that the teacher has tried."""
    print(tr("Fetching the Python packages. This takes a few minutes."), file=sys.stderr)
    versions = {each.name: each.version for each in reversed(list(distributions()))}
    pins = folder.with_name("versions.txt")
    pins.write_text("".join(f"{name}=={v}\n" for name, v in versions.items()), encoding="utf-8")
    wanted = f"mrlab{'[spark]' if spark else ''} @ {_origin()}"
    words = ["wheel", "--quiet", "--no-input", "--wheel-dir", str(folder), "-c", str(pins), wanted]
    done = subprocess.run(
        [sys.executable, "-m", "pip", *words], capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        cause = without_password(done.stderr.strip())
        raise MrlabError.tr("pip can't fetch the packages:\n{cause}", cause=cause)
    pins.unlink()


def _origin() -> str:
    """The checkout, wheel or git address from which pip installed mrlab."""
    record = install_record()
    if not record:
        raise MrlabError.tr("To make a pack, first install mrlab from a clone: pip install .")
    if vcs := record.get("vcs_info"):
        return f"{vcs['vcs']}+{record['url']}@{vcs['commit_id']}"
    return str(record["url"])


def _messages() -> dict[str, str]:
    """The messages of install.py, which can't translate them itself."""
    return {
        "other system": tr(
            "This pack is for {packed}, and this is {here}. Run install.py with that Python, or "
            "make the pack again on a machine like this one."
        ),
        "start": tr("Installing the course in {folder}. This takes a few minutes."),
        "failed": tr("The course is not installed. Correct the cause above, and run this again."),
        "done": tr("To open the labs, go to {folder} in a terminal, and run: {mrlab} lab"),
    }
