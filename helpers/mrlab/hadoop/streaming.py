"""mrjob's Hadoop runner, which writes the Streaming command of each step."""

import logging
from pathlib import Path
from typing import Any

from mrjob.hadoop import HadoopJobRunner
from mrjob.setup import UploadDirManager

from mrlab.errors import HadoopError, InputError
from mrlab.hadoop.targets import Target
from mrlab.messages import tr
from mrlab.task import worker

logging.getLogger("mrjob").addHandler(logging.NullHandler())  # we do the reporting


class _Base(HadoopJobRunner):
    """mrjob's runner. It reads the user's mrjob.conf."""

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
        raise HadoopError(
            tr("Can't find the streaming jar. Set hadoop_streaming_jar in mrjob.conf.")
        )


class SiteSettings(_Base):
    """It writes no command. It knows where runs go, and the rest of the user's mrjob.conf."""

    def __init__(self, target: Target) -> None:
        super().__init__(target, steps=[{"type": "streaming"}])

    @property
    def runs(self) -> str:
        return str(self._opts["hadoop_tmp_dir"])

    @property
    def jobconf(self) -> dict[str, Any]:
        return dict(self._opts["jobconf"])


class Runner(_Base):
    """With a job's files in `folder`, and each step's output in one of `outputs`."""

    def __init__(self, target: Target, folder: str, outputs: list[str], **options: Any) -> None:
        super().__init__(target, **options)
        self._hadoop_tmp_dir, self.outputs = folder, outputs
        self._upload_mgr = UploadDirManager(f"{folder}/files/")

    def _step_output_uri(self, step_num: int) -> str:
        return self.outputs[step_num]

    def _step_input_uris(self, step_num: int) -> list[str]:
        return [self.outputs[step_num - 1]] if step_num else list(self._input_paths)

    def command(self, step: int) -> list[str]:
        return list(self._args_for_step(step))

    def files_to_upload(self) -> dict[str, bytes]:
        """What mrjob would upload one by one, by their places in the job's folder."""
        try:
            self._create_setup_wrapper_scripts()
            self._create_dir_archives()
            return self._read_working_files()
        except OSError as error:
            raise InputError(
                tr("Can't read a file that mrjob.conf names: {error}", error=error)
            ) from None

    def _read_working_files(self) -> dict[str, bytes]:
        files = {
            self._dest_in_wd_mirror(path, name): path
            for kind in ("file", "archive_file")
            for name, path in self._working_dir_mgr.name_to_path(kind).items()
        }
        return {
            uri.removeprefix(f"{self._hadoop_tmp_dir}/"): Path(path).read_bytes()
            for uri, path in files.items()
            if uri
        }
