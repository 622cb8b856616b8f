"""The steps from Windows to Hadoop. WSL is Microsoft's way to run Linux inside Windows."""

import re
import shlex
from urllib.parse import unquote

from mrlab.host.folders import install_record
from mrlab.messages import ENGLISH, current_locale, tr

UBUNTU = "Ubuntu-24.04"  # it has a Python and a Java that mrlab supports
MRLAB = "~/mrlab-venv/bin/mrlab"


def wsl_steps() -> str:
    locale = "" if current_locale() == ENGLISH else f" --locale {current_locale()}"
    source = _source() or tr("THE-FOLDER-OR-WHEEL-OF-MRLAB")
    steps = {
        tr("Open PowerShell as an administrator, and run:"): [f"wsl --install -d {UBUNTU}"],
        tr("Restart Windows. Open Ubuntu from the Start menu, and choose a name and password."): [],
        tr("In Ubuntu, install Java and mrlab, and check them:"): [
            "sudo apt-get update",
            "sudo apt-get install -y openjdk-17-jre-headless python3-venv",
            "python3 -m venv ~/mrlab-venv",
            f"~/mrlab-venv/bin/pip install {source}",
            f"{MRLAB} hadoop fetch",
            f"{MRLAB} doctor",
        ],
        tr("In Ubuntu, start the labs. Open the address that this prints in Windows' browser:"): [
            f"cd ~ && {MRLAB} lab{locale} --no-browser"
        ],
    }
    lines = [tr("The simulator works here. Hadoop needs Linux, which Windows runs with WSL:")]
    for number, (step, commands) in enumerate(steps.items(), 1):
        lines += [f"  {number}. {step}", *(" " * 7 + command for command in commands)]
    return "\n".join(lines)


def _source() -> str:
    """The folder or wheel from which pip installed mrlab, under the name that it has in WSL."""
    return in_wsl(install_record().get("url", ""))


def in_wsl(url: str) -> str:
    """A file's path in WSL: '/mnt/c/a b' for file:///C:/a%20b. Empty if it is on no drive."""
    found = re.fullmatch(r"file:///([A-Za-z]):(/.*)", unquote(url))
    return shlex.quote(f"/mnt/{found[1].lower()}{found[2]}") if found else ""
