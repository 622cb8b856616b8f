"""Install the course from the pack that this file lies in: python install.py [FOLDER]

It runs before mrlab is installed, so it needs only the standard library. The pack serves as the
mirror of the packages, the corpora and the jars, so each file is checked as a download would be.
"""

from __future__ import annotations

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from typing import Any

PACK = Path(__file__).absolute().parent
HANDOUT = "handout"  # the folder in a pack that holds the students' edition


def this_system() -> str:
    """What a compiled package is built for."""
    return "{} {}, Python {}.{}".format(platform.system(), platform.machine(), *sys.version_info)


def install(folder: Path, pack: dict[str, Any]) -> Path:
    """Install it all, and return the `mrlab` command. A second run keeps the student's work."""
    scripts = folder / ".venv" / ("Scripts" if os.name == "nt" else "bin")
    if not (scripts.parent / "pyvenv.cfg").exists():
        venv.create(scripts.parent, symlinks=os.name != "nt")  # no pip: some systems lack it
    wheels = PACK / "wheels"
    pip = [next(wheels.glob("pip-*.whl")) / "pip", "--isolated", "install", "--no-index", "--quiet"]
    mrlab = ["-m", "mrlab"]
    commands: list[list[Any]] = [
        [*pip, "--no-deps", "--no-compile", *(wheel.name for wheel in wheels.glob("*.whl"))],
        *([*mrlab, "corpus", name] for name in pack["corpora"]),
        *([[*mrlab, "hadoop", "fetch"]] if pack["hadoop"] else []),
    ]
    if any(folder.glob("[0-9][0-9]-*.ipynb")):
        commands.append([*mrlab, "update", folder, "--from", PACK / HANDOUT])
    else:
        _copy_missing(PACK / HANDOUT, folder)
    mirrors = {
        "MRLAB_CORPUS_MIRROR": (PACK / "corpora").as_uri(),
        "MRLAB_MAVEN_MIRROR": (PACK / "maven").as_uri(),
        "MRLAB_LOCALE": pack["locale"],
    }
    for words in commands:
        command = [str(word) for word in (scripts / "python", *words)]
        subprocess.run(command, cwd=wheels, env={**os.environ, **mirrors}, check=True)
    return scripts / "mrlab"


def _copy_missing(handout: Path, folder: Path) -> None:
    # shutil.copytree would make the folders read-only if the pack's are.
    for file in sorted(handout.rglob("*")):
        target = folder / file.relative_to(handout)
        if file.is_file() and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.with_name(".draft")  # so that an interrupt leaves no half of a file
            shutil.copyfile(file, draft).replace(target)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", nargs="?", type=Path, default=Path.home() / "mrlab-course")
    folder = parser.parse_args().folder.absolute()
    pack = json.loads((PACK / "pack.json").read_bytes())
    messages = pack["messages"]
    if pack["system"] != this_system():
        sys.exit(messages["other system"].format(packed=pack["system"], here=this_system()))
    print(messages["start"].format(folder=folder), flush=True)
    try:
        mrlab = install(folder, pack)
    except subprocess.CalledProcessError:  # the command has said why
        sys.exit(messages["failed"])
    except OSError as error:
        sys.exit(f"{error}\n{messages['failed']}")
    print(messages["done"].format(mrlab=mrlab.relative_to(folder), folder=folder))


if __name__ == "__main__":
    main()
