"""What %%mapper and %%reducer cells do: each makes a job of one plain script."""

from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp
from weakref import finalize

from mrjob.job import MRJob

from mrlab.errors import InputError
from mrlab.messages import tr
from mrlab.planning.jobfile import OWN_FILE, JobFile, locate
from mrlab.planning.scripts import streaming

# What `cat` does. Windows has no such command.
CAT = "import sys\n\nsys.stdout.buffer.writelines(sys.stdin.buffer)\n"


@dataclass(frozen=True)
class ScriptFile(JobFile):
    cell: str = ""  # its text


def define_script(phase: str, name: str, cell: str) -> type:
    """The job has a folder of its own, so no cell replaces its script and no hand-out holds it."""
    if not name.isidentifier():
        raise InputError(
            tr("%%{phase} takes a name for its job, such as: %%{phase} CountWords", phase=phase)
        )
    script = "\n" + cell  # in place of the magic, so that the line numbers are the cell's
    compile(script, f"<{phase}>", "exec", dont_inherit=True)
    job = type(name, (MRJob,), {})
    folder = mkdtemp(prefix="mrlab-script-")
    finalize(job, rmtree, folder, ignore_errors=True)
    for each, text in {"mapper": CAT, phase: script}.items():
        Path(folder, f"{each}.py").write_text(text, encoding="utf-8")
    reducer = "python3 reducer.py" if phase == "reducer" else "NONE"
    with chdir(folder):
        file = locate(streaming("python3 mapper.py", reducer))
    setattr(job, OWN_FILE, ScriptFile(file.path, file.source, file.class_name, cell=script))
    return job
