"""What a student's code may see while it is marked."""

import os
from pathlib import Path

from mrlab.errors import MrlabError
from mrlab.exercises.catalogue import labs_in, public_labs
from mrlab.host.folders import bundled, cache_folder
from mrlab.host.probe import why_not_confined
from mrlab.host.sandbox import Sandbox, programs
from mrlab.messages import VARIABLE, current_locale, deferred, tr

PACKAGE = Path(__file__).resolve().parents[1]
# A variable, since a setting would travel with the course to a machine that is not throwaway.
THROWAWAY = "MRLAB_THROWAWAY_MACHINE"
REFUSAL = deferred("""\
Nothing was marked, because students' code can't be confined here. {reason}
Do one of these:
- On Linux, install bubblewrap: sudo apt install bubblewrap
- On Windows, do that in WSL 2, and mark there.
- Mark in a container or a virtual machine that has no network, and holds only a copy of the
  course. Declare it a throwaway one: set {variable}=1 there.
The steps, also for Ubuntu 24.04, are in docs/teaching.md, under "Confinement".""")


def is_throwaway() -> bool:
    return os.environ.get(THROWAWAY) == "1"


def sandbox_for(course: Path, *more: Path) -> Sandbox:
    """Python, mrlab and its corpora, without the solutions and cases that come with mrlab."""
    cache, folders = cache_folder(), programs()
    shown = [*folders, PACKAGE, bundled("data"), cache / "corpora", *cache.glob("jieba-*"), *more]
    installed = [copy for top in folders for copy in top.glob("python*/*-packages/mrlab")]
    hidden = [course, *(path for package in [PACKAGE, *installed] for path in _secrets(package))]
    return Sandbox(shown, hidden, {VARIABLE: current_locale(), "MRLAB_CACHE": str(cache)})


def _secrets(package: Path) -> list[Path]:
    """The catalogues of the labs translate the answers to their questions."""
    patterns = [
        "bundled/notebooks",
        "exercises/lab[0-9]*",
        "exercises/__pycache__",
        "locale/*/labs",
    ]
    return [path for pattern in patterns for path in package.glob(pattern)]


def prove_confinement(course: Path) -> None:
    if is_throwaway():
        return
    labs = public_labs() + labs_in(course / "labs")
    secrets = [file for lab in labs for file in (lab.source, lab.definitions)]
    if reason := why_not_confined(sandbox_for(course), [course / "nbgrader_config.py", *secrets]):
        raise MrlabError(tr(REFUSAL, reason=reason, variable=THROWAWAY))
