"""The jobs that %%job, %%java, %%mapper and %%reducer cells define."""

import re
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp
from typing import Any, NoReturn
from weakref import finalize

from mrjob.job import MRJob

from mrlab.errors import InputError, JobError
from mrlab.host.punctuation import check_punctuation
from mrlab.messages import tr
from mrlab.planning.cellfiles import (
    HEADER,
    JAVA_HEADER,
    is_as_written,
    write_source,
    written_by_a_cell,
)
from mrlab.planning.history import names_defined
from mrlab.planning.javafile import JavaFile
from mrlab.planning.jobfile import OWN_FILE, JobFile, locate, stand_in, with_job_class
from mrlab.planning.scripts import streaming

GUARD = '\n\nif __name__ == "__main__":\n    {}.run()\n'
# What `cat` does. Windows has no such command.
CAT = "import sys\n\nsys.stdout.buffer.writelines(sys.stdin.buffer)\n"


def define_job(cell: str, file_name: str = "") -> type:
    """Write the cell to a file beside the notebook, and return its job class."""
    if file_name and not file_name.endswith(".py"):
        raise InputError.tr(
            "%%job takes nothing, or a file name such as {file_name}.py.", file_name=file_name
        )
    with _removed_on_failure([file_name] if file_name else map(_file_name, names_defined(cell))):
        return _write_job(cell, file_name)


@contextmanager
def _removed_on_failure(names: Iterable[str]) -> Iterator[None]:
    try:
        yield
    except BaseException:
        for name in names:
            if is_as_written(Path(name)):  # it holds an older text of this cell
                Path(name).unlink()
        raise


def _write_job(cell: str, file_name: str) -> type:
    source = HEADER + cell.rstrip() + "\n"
    file = with_job_class(JobFile(Path(file_name or tr("this cell")).absolute(), source))
    if not re.search(r"__name__\s*==", source):
        source += GUARD.format(file.class_name)
    path = Path(file_name or _file_name(file.class_name)).absolute()
    if path.exists() and not written_by_a_cell(path):
        raise InputError.tr(
            "{file} was not written by a %%job cell, so it stays as it is. Choose another "
            "file: %%job my_job.py",
            file=path.name,
        )
    file = replace(file, path=path, source=write_source(path, source))
    with file.blamed(), file.loaded() as module:
        job_class = getattr(module, file.class_name)
    setattr(job_class, OWN_FILE, file)  # another notebook may write a job of the same name
    return job_class  # type: ignore[no-any-return]


def _file_name(class_name: str) -> str:
    """A job's file, as in mrjob's examples: mr_word_count.py for WordCount or MRWordCount."""
    words = re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", class_name.removeprefix("MR"))
    return f"mr_{words.lower()}.py"


def define_java(cell: str, line: str = "") -> type:
    """Write the cell to a file beside the notebook, and return a class that stands for it.

    It is compiled when it is run, so this needs no Java.
    """
    file = JavaFile(Path(), JAVA_HEADER + cell.rstrip() + "\n")
    if not file.classes:
        raise JobError.tr("A %%java cell must define a class, such as `public class WordCount`.")
    chosen = max(file.classes, key=lambda each: (each.is_public, each.has_main))
    name = chosen.name.partition("$")[0]
    with _removed_on_failure([f"{name}.java"]):
        if line:
            raise InputError.tr("%%java takes nothing. Its file is named after its class.")
        check_punctuation(f"{name}.java", file.source)
        return _write_java(replace(file, path=Path(f"{name}.java").absolute(), class_name=name))


def _write_java(file: JavaFile) -> type:
    path = file.path
    if path.exists() and not written_by_a_cell(path):
        raise InputError.tr(
            "{file} was not written by a %%java cell, so it stays as it is. Give the class "
            "another name, or move that file.",
            file=path.name,
        )
    return stand_in(replace(file, source=write_source(path, file.source)))


@dataclass(frozen=True)
class ScriptFile(JobFile):
    """The job of a %%mapper or %%reducer cell."""

    cell: str = ""  # its text


def define_script(phase: str, name: str, cell: str) -> type:
    """The job of a %%mapper or %%reducer cell, which is one plain script."""
    if not name.isidentifier():
        raise InputError.tr(
            "%%{phase} takes a name for its job, such as: %%{phase} CountWords", phase=phase
        )
    script = "\n" + cell  # in place of the magic, so that the line numbers are the cell's
    compile(script, f"<{phase}>", "exec", dont_inherit=True)
    job = type(name, (MRJob,), {})
    folder = mkdtemp(prefix="mrlab-script-")  # so that no cell replaces it, and no handout has it
    finalize(job, rmtree, folder, ignore_errors=True)
    for each, text in {"mapper": CAT, phase: script}.items():
        Path(folder, f"{each}.py").write_text(text, encoding="utf-8")
    reducer = "python3 reducer.py" if phase == "reducer" else "NONE"
    with chdir(folder):
        file = locate(streaming("python3 mapper.py", reducer))
    setattr(job, OWN_FILE, ScriptFile(file.path, file.source, file.class_name, cell=script))
    return job


class WithdrawnFile(JobFile):
    """A job whose cell has failed since."""

    def loaded(self, folder: Path | None = None) -> NoReturn:
        raise JobError.tr(
            "The cell that defines {job} stopped with an error when it last ran. Correct that "
            "cell, and run it again.",
            job=self.class_name,
        )


def withdrawn(value: Any) -> Any:
    """What takes the place of a job whose cell has failed. Its file is removed, unless edited."""
    file = vars(value).get(OWN_FILE) if isinstance(value, type) else None
    if not isinstance(file, JobFile):
        return value
    if is_as_written(file.path) and file.path.read_bytes() == file.source.encode():
        file.path.unlink()
    return stand_in(WithdrawnFile(file.path, file.source, value.__name__))
