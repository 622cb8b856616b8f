"""`mrlab doctor`: try each part of the set-up, and say how to fix those that fail."""

import os
import platform
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.metadata import version

from wcwidth import ljust

from mrlab.comparison import compare
from mrlab.corpora import corpus
from mrlab.errors import HadoopError, MrlabError
from mrlab.hadoop.local.cluster import SMALL_BELOW
from mrlab.hadoop.local.jars import all_jars, missing_jars
from mrlab.hadoop.local.java import find_java
from mrlab.hadoop.local.wsl import wsl_steps
from mrlab.host.memory import MB, memory_limit
from mrlab.messages import plural, tr
from mrlab.result import finished
from mrlab.runner import run


@dataclass(frozen=True)
class Checkup:
    """The outcome of each check. It is truthy when all passed."""

    _rows: list[tuple[bool, str, str]]

    def __bool__(self) -> bool:
        return all(passed for passed, _, _ in self._rows)

    def __repr__(self) -> str:
        return "\n".join(_row(*row) for row in self._rows)


def _row(passed: bool, name: str, detail: str) -> str:
    state = tr("ok") if passed else tr("FAILED")
    return f"{ljust(state, 7)}{ljust(name, 10)} {detail}"


def doctor() -> Checkup:
    """Check Python, the packages, the corpora, the simulator and, by running a job, Hadoop."""
    checks: dict[str, Callable[[], str]] = {
        "Python": platform.python_version,
        tr("Packages"): _packages,
        tr("Memory"): _memory,
        tr("Corpora"): _corpora,
        tr("Simulator"): _simulator,
        "Hadoop": _hadoop,
    }
    return Checkup([_attempt(name, check) for name, check in checks.items()])


def _attempt(name: str, check: Callable[[], str]) -> tuple[bool, str, str]:
    try:
        return True, name, check()
    except (MrlabError, ImportError, OSError) as error:
        return False, name, str(error)


def _packages() -> str:
    for module in ("pandas", "matplotlib", "anywidget", "noto_cjk_sans_otc"):
        import_module(module)
    return ", ".join(
        f"{name} {version(name)}" for name in ("mrlab", "mrjob", "jieba", "jupyterlab")
    )


def _memory() -> str:
    limit = memory_limit()
    if limit < 1.8 * 2**30:
        raise HadoopError.tr(
            "{gigabytes:.1f} GB is enough for the simulator, but Hadoop needs 2 GB.",
            gigabytes=limit / 2**30,
        )
    return (
        tr("enough for Hadoop's small profile") if limit < SMALL_BELOW else tr("enough for Hadoop")
    )


def _corpora() -> str:
    names = ("shakespeare", "sanguo", "sanguo-chapters", "flights", "penguins", "weblog")
    for name in names:
        corpus(name)
    return tr("{names} are on this machine", names=", ".join(names))


def _simulator() -> str:
    words = run("topn", corpus("tiny-zh"), args=["--language", "zh"]).pairs
    return tr("counted {count} Chinese words", count=len(words))


def _hadoop() -> str:
    if os.environ.get("MRLAB_HADOOP"):
        return tr("{cluster} gave the simulator's bytes", cluster=_run_on_hadoop())
    if sys.platform == "win32":
        raise HadoopError(wsl_steps())
    java = find_java()
    if missing := missing_jars():
        lack = plural(
            len(missing),
            "{count} of {total} jars ({megabytes:.0f} MB) is not downloaded yet.",
            "{count} of {total} jars ({megabytes:.0f} MB) are not downloaded yet.",
            total=len(all_jars()),
            megabytes=sum(jar.size for jar in missing) / MB,
        )
        raise HadoopError.tr(
            "{lack} The first job fetches them, and so does `mrlab hadoop fetch`.", lack=lack
        )
    return tr(
        "{cluster}, with Java {version}, gave the simulator's bytes",
        cluster=_run_on_hadoop(),
        version=java.version,
    )


def _run_on_hadoop() -> str:
    """Compare a small job on both engines, and return the cluster's name."""
    there = run("topn", corpus("tiny"), engine="hadoop")
    if not (comparison := compare(run("topn", corpus("tiny")), there)):
        raise HadoopError(repr(comparison))
    return finished(there).engine_label
