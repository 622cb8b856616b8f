"""mrjob's Hadoop runner, which writes the Streaming command of each step."""

import logging
from pathlib import Path
from typing import Any

from mrlab.errors import HadoopError, InputError
from mrlab.hadoop.targets import Target
from mrlab.task import worker
from mrlab.task.adapter.runner import CommandWriter

logging.getLogger("mrjob").addHandler(logging.NullHandler())  # we do the reporting


class _Base(CommandWriter):
    """mrjob's runner for one cluster, with the options in the user's mrjob.conf."""

    def __init__(self, target: Target, **options: Any) -> None:
        super().__init__(
            mr_job_script=worker.__file__,
            bootstrap_mrjob=False,  # it comes with our other packages
            **target.runner_options | options,
        )

    def get_hadoop_version(self) -> str:
        return "3"  # asking takes a JVM, and only chooses between old and new setting names

    def get_hadoop_streaming_jar(self) -> str:
        if jar := super().get_hadoop_streaming_jar():
            return str(jar)
        raise HadoopError.tr(
            "Can't find the streaming jar. Set hadoop_streaming_jar in mrjob.conf."
        )


class SiteSettings(_Base):
    """The settings in the user's mrjob.conf, such as the folder where runs go."""

    def __init__(self, target: Target) -> None:
        super().__init__(target, steps=[{"type": "streaming"}])

    @property
    def runs(self) -> str:
        return str(self.option("hadoop_tmp_dir"))

    @property
    def jobconf(self) -> dict[str, Any]:
        return dict(self.option("jobconf"))


class Runner(_Base):
    """The commands of a job whose files are in `folder`. Each step writes to one of `outputs`."""

    def __init__(self, target: Target, folder: str, outputs: list[str], **options: Any) -> None:
        super().__init__(target, **options)
        self.set_folders(folder, outputs)

    def files_to_upload(self) -> dict[str, bytes]:
        """What mrjob would upload one by one, by their places in the job's folder."""
        try:
            return {place: Path(path).read_bytes() for place, path in self.working_files().items()}
        except OSError as error:
            raise InputError.tr(
                "Can't read a file that mrjob.conf names: {error}", error=error
            ) from None
