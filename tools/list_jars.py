"""Write helpers/mrlab/hadoop/local/jars.txt. This needs Maven; users of the list do not."""

import hashlib
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

MODULES = [
    "common",
    "hdfs",
    "hdfs-client",
    "yarn-client",
    "yarn-server-resourcemanager",
    "yarn-server-nodemanager",
    "yarn-server-timelineservice",
    "mapreduce-client-shuffle",
    "mapreduce-client-app",
    "mapreduce-client-jobclient",
    "mapreduce-client-hs",
]
ROOTS = [
    *(("org.apache.hadoop", f"hadoop-{module}", "3.5.0", "") for module in MODULES),
    ("org.apache.hadoop", "hadoop-streaming", "3.4.2", ""),  # the tested pairing with 3.5.0
    ("org.apache.hadoop", "hadoop-hdfs", "3.5.0", "tests"),  # holds HDFS's web pages
    ("org.jboss.byteman", "byteman", "4.0.26", ""),  # see hadoop/local/agent.py
]
DEPENDENCY = (
    "<dependency><groupId>{}</groupId><artifactId>{}</artifactId>"
    "<version>{}</version><classifier>{}</classifier></dependency>"
)
POM = (
    "<project><modelVersion>4.0.0</modelVersion><groupId>mrlab</groupId><artifactId>jars"
    "</artifactId><version>1</version><dependencies>{}</dependencies></project>"
)

with TemporaryDirectory() as folder:
    Path(folder, "pom.xml").write_text(POM.format("".join(DEPENDENCY.format(*r) for r in ROOTS)))
    options = ["-DincludeScope=runtime", "-Dmdep.useRepositoryLayout", "-DoutputDirectory=jars"]
    subprocess.run(["mvn", "-q", "dependency:copy-dependencies", *options], cwd=folder, check=True)
    jars = Path(folder, "jars")
    lines = [
        f"{hashlib.sha256(jar.read_bytes()).hexdigest()} {jar.stat().st_size} "
        f"{jar.relative_to(jars).as_posix()}\n"
        for jar in sorted(jars.rglob("*.jar"))
    ]
(Path(__file__).parents[1] / "helpers/mrlab/hadoop/local/jars.txt").write_text("".join(lines))
