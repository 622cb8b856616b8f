"""Runs the tests with Windows' own Python, under Wine: `make test-windows`.

Arguments go to pytest and pick the tests. docs/contributor/development.md has the rest.
"""

import os
import shutil
import subprocess
import sys

from filelock import FileLock

from windows_setup import CACHE, build
from windows_wine import VENV_PYTHON, in_debian, install, machine

# Not -n 2, whose workers would read the path of a Chinese user's packages in the wrong encoding.
TWO_WORKERS = ["--dist=worksteal", f"--tx=2*popen//python='{VENV_PYTHON}'"]
QUICK = [*TWO_WORKERS, "-m", "not slow and not hadoop"]
# The labs, and the other slow tests that matter most to a student.
FOR_STUDENTS = [
    "without_java",
    "doctor",
    "get_their_verdicts and (01- or 07- or 08-)",
    "never_answers or are_stopped",
]
SLOW = [*TWO_WORKERS, "-m", "slow and not hadoop", "-k", " or ".join(FOR_STUDENTS)]
SLOW += ["tests/course/test_labs.py", "tests/exercises/test_checks.py", "tests/windows"]
PROGRAMS = ["apt-get", "debootstrap", "git", "micromamba", "unshare"]
INSIDE = "--in-own-namespace"


def test(arguments: list[str]) -> int:
    runs = [[*TWO_WORKERS, "-m", "not hadoop", *arguments]] if arguments else [QUICK, SLOW]
    with FileLock(CACHE / "lock"):  # there is one Wine, so a second run waits
        build()
        with machine():
            install()
            return max(in_debian("wine", VENV_PYTHON, "-m", "pytest", *words) for words in runs)


def main(arguments: list[str]) -> int:
    if arguments[:1] == [INSIDE]:
        return test(arguments[1:])
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        sys.exit(f"This needs Debian, with these programs too: {', '.join(missing)}.")
    if os.geteuid() != 0:
        sys.exit("This needs root, to enter the folder that holds Wine.")
    again = [sys.executable, __file__, INSIDE, *arguments]
    return subprocess.call(["unshare", "--mount", "--propagation=private", *again])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
