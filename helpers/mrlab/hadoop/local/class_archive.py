"""Class-data sharing: most of a small job's time goes to loading the same Java classes.

The first cluster notes which classes its JVMs load. After its first job it saves them, ready
parsed, to an archive in the cache. Every later JVM maps that archive, and shares its memory.
"""

import hashlib
import re
import subprocess
from pathlib import Path

from mrlab.hadoop.local.jars import all_jars, jar_folder
from mrlab.hadoop.local.jvm import archive_options, jars
from mrlab.hadoop.local.state import Cluster

# Mapped at a random address, the archive would be rewritten in each JVM's private memory.
IN_PLACE = "-XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0"
# Archived, these crash a Java 17 that has the agent. The second are classes that Java generates.
LEFT_OUT = ("byteman", "SPECIES_RESOLVE")


def _archive(cluster: Cluster) -> Path:
    """The archive's path, which differs for each Java, copy of the jars and LEFT_OUT."""
    files = [Path(cluster.folder, "java/lib/modules").resolve(), *(jar.path for jar in all_jars())]
    stamps = repr([LEFT_OUT, *((str(file), int(file.stat().st_mtime)) for file in files)])
    return jar_folder() / f"classes-{hashlib.sha256(stamps.encode()).hexdigest()[:12]}.jsa"


def _lists(cluster: Cluster) -> Path:
    return Path(cluster.folder, "class-lists")


def choose_options(cluster: Cluster) -> None:
    """Write the file of options that each of the cluster's JVMs reads as it starts."""
    options = ""
    if jars(cluster) == str(jar_folder()):  # else their path is new at each start
        if _archive(cluster).exists():
            options = f"-XX:SharedArchiveFile={_archive(cluster)} {IN_PLACE}"
        elif not cluster.small:  # making the archive takes more memory than that has
            _lists(cluster).mkdir()
            options = f"-XX:DumpLoadedClassList={_lists(cluster)}/%p"
    Path(cluster.folder, "class-archive.options").write_text(options)


def classes_to_save(noted: str) -> str:
    """One class list, made from those that the JVMs wrote."""
    names = dict.fromkeys(re.findall(r"(?m)^([\w/$]+(?= id: \d+$|$)|@lambda-.*)", noted))
    return "".join(f"{name}\n" for name in names if not any(part in name for part in LEFT_OUT))


def save_classes(cluster: Cluster) -> None:
    """Make the archive. If that fails, as in a cache that is read-only, jobs only stay slower."""
    if not _lists(cluster).exists():
        return
    noted = "\n".join(file.read_text(errors="replace") for file in _lists(cluster).iterdir())
    class_list = Path(cluster.folder, "classes.txt")
    class_list.write_text(classes_to_save(noted))
    draft = _archive(cluster).with_suffix(".draft")
    words = [
        "nice",  # the student's next job comes first
        f"{cluster.folder}/java/bin/java",
        *archive_options(cluster),
        "-Xshare:dump",
        f"-XX:SharedClassListFile={class_list}",
        f"-XX:SharedArchiveFile={draft}",
    ]
    draft.unlink(missing_ok=True)  # left by a cluster that stopped half way
    if subprocess.run([*words, "-cp", f"{jars(cluster)}/lib/*"], check=False).returncode == 0:
        for stale in jar_folder().glob("classes-*.jsa"):
            stale.unlink()
        draft.replace(_archive(cluster))
        choose_options(cluster)
