"""mrjob's Hadoop runner, as a writer of Streaming commands. It runs nothing itself."""

from __future__ import annotations

from typing import Any

from mrjob.hadoop import HadoopJobRunner
from mrjob.setup import UploadDirManager


class CommandWriter(HadoopJobRunner):
    """Call `set_folders` before `command` or `working_files`."""

    def option(self, name: str) -> Any:
        """The value of one of mrjob's options, which the user's mrjob.conf may give."""
        return self._opts[name]

    def set_folders(self, folder: str, outputs: list[str]) -> None:
        """Say where the job's files go on the cluster, and where each step's output does."""
        self._hadoop_tmp_dir, self.outputs = folder, outputs
        self._upload_mgr = UploadDirManager(f"{folder}/files/")

    def command(self, step: int) -> list[str]:
        return list(self._args_for_step(step))

    def working_files(self) -> dict[str, str]:
        """The local files that mrjob would upload, by their places in the job's folder."""
        self._create_setup_wrapper_scripts()
        self._create_dir_archives()
        files = {
            self._dest_in_wd_mirror(path, name): path
            for kind in ("file", "archive_file")
            for name, path in self._working_dir_mgr.name_to_path(kind).items()
        }
        return {uri[len(self._hadoop_tmp_dir) + 1 :]: path for uri, path in files.items() if uri}

    def _step_output_uri(self, step_num: int) -> str:
        return self.outputs[step_num]

    def _step_input_uris(self, step_num: int) -> list[str]:
        return [self.outputs[step_num - 1]] if step_num else list(self._input_paths)
