"""Run a job's steps on a cluster. mrjob's Hadoop runner writes each step's command."""

import logging
import os
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mrjob.hadoop import HadoopJobRunner

from mrlab.errors import HadoopError, InputError
from mrlab.folders import write_files
from mrlab.hadoop import shipping, worker
from mrlab.hadoop.client import ClientLog, run_client
from mrlab.hadoop.diagnosis import diagnose
from mrlab.hadoop.targets import Target, chosen_target
from mrlab.inputs import HdfsInput, Input, InputFile
from mrlab.plan import BLOCK_SIZE, Step
from mrlab.result import Result, StepResult

logging.getLogger("mrjob").addHandler(logging.NullHandler())  # we do the reporting


def run_steps(steps: list[Step], inputs: Sequence[Input]) -> Result:
    for step in steps:
        if step.description["type"] != "streaming" or step.description.get("input_manifest"):
            raise InputError(f"mrlab runs streaming steps that read lines, and {step} is not one.")
    target = chosen_target()
    with TemporaryDirectory(prefix="mrlab-run-") as folder:
        submission = Submission(target, steps, inputs, Path(folder))
        try:
            return Result(submission.run(), target.name)
        except OSError as error:
            raise HadoopError(target.trouble() or f"Can't reach {target.name}: {error}") from None
        finally:
            with suppress(HadoopError, OSError):  # must not hide why the job failed
                target.remove(submission.remote)


def streaming_jar(target: Target) -> str:
    return Runner(target, "mrlab", steps=[{"type": "streaming"}]).get_hadoop_streaming_jar()


class Runner(HadoopJobRunner):
    """mrjob's runner, with the layout of our run's folder. It reads the user's mrjob.conf."""

    def __init__(self, target: Target, run: str, **options: Any) -> None:
        self.run_name = run
        super().__init__(
            mr_job_script=worker.__file__,
            bootstrap_mrjob=False,  # it comes with our other packages
            **target.runner_options | options,
        )

    def _make_unique_job_key(self, *_: Any, **__: Any) -> str:
        return self.run_name

    def get_hadoop_version(self) -> str:
        return "3"  # asking takes a JVM, and only chooses between old and new setting names

    def get_hadoop_streaming_jar(self) -> str:
        if jar := super().get_hadoop_streaming_jar():
            return str(jar)
        raise HadoopError("Can't find the streaming jar. Set hadoop_streaming_jar in mrjob.conf.")

    def _step_output_uri(self, step_num: int) -> str:
        return f"{self._hadoop_tmp_dir}/output/step-{step_num + 1}"

    def _step_input_uris(self, step_num: int) -> list[str]:
        if step_num:
            return [self._step_output_uri(step_num - 1)]
        return [uri.replace("{run}", self._hadoop_tmp_dir) for uri in self._input_paths]

    def files_to_upload(self) -> dict[str, bytes]:
        """What mrjob would upload one by one, by their places in the run's folder."""
        self._create_setup_wrapper_scripts()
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


class Submission:
    """One run, in a new folder on the cluster: the only thing there that we ever delete."""

    def __init__(
        self, target: Target, steps: list[Step], inputs: Sequence[Input], local: Path
    ) -> None:
        self.target, self.steps, self.inputs, self.local = target, steps, inputs, local
        self.name = f"mrlab-{os.getpid()}-{secrets.token_hex(8)}"
        self.staged = shipping.staged_inputs([i for i in inputs if isinstance(i, InputFile)])
        self.runner = Runner(target, self.name, **self._runner_options())
        self.remote: str = self.runner._hadoop_tmp_dir

    def _runner_options(self) -> dict[str, Any]:
        program = self.steps[0].program
        archives = {"mrlab-job": shipping.job_archive(program, self.name, self.staged)}
        if not self.target.has_our_packages:
            archives["mrlab-packages"] = shipping.packages_archive(program)
        write_files(self.local, {f"{name}.tar.gz": data for name, data in archives.items()})
        in_place = [each.uri for each in self.inputs if isinstance(each, HdfsInput)]
        return {
            "steps": [step.description | {"jobconf": self._conf(step)} for step in self.steps],
            "input_paths": ["{run}/input"] * bool(self.staged) + in_place,
            "upload_archives": [f"{self.local / name}.tar.gz#{name}" for name in archives],
            "upload_files": self._files_for_commands(),
            "local_tmp_dir": str(self.local),
            # mrjob imports distutils, and setuptools' copy would double each task's start-up.
            "cmdenv": {"PYTHONUTF8": "1", "SETUPTOOLS_USE_DISTUTILS": "stdlib"},
            "hadoop_input_format": program.java.get("HADOOP_INPUT_FORMAT"),
            "hadoop_output_format": program.java.get("HADOOP_OUTPUT_FORMAT"),
            "libjars": program.java.get("LIBJARS"),
        }

    def _files_for_commands(self) -> list[str]:
        """A shell command starts without our worker, so Hadoop must place its side files."""
        if not any(step.commands for step in self.steps):
            return []
        files = {name: d for name, d in self.steps[0].program.side_files.items() if "/" not in name}
        write_files(self.local / "side", files)
        return [str(self.local / "side" / name) for name in files]

    def _conf(self, step: Step) -> dict[str, Any]:
        return {
            "mapreduce.job.name": f"{step.program.file.class_name}, step {step.index + 1}",
            "mapreduce.job.tags": self.name,
            "dfs.blocksize": BLOCK_SIZE,
        } | step.conf

    def run(self) -> list[StepResult]:
        data = {name: file.data for name, file in self.staged.items()}
        write_files(self.local / "upload", self.runner.files_to_upload() | data)
        self.target.upload(self.local / "upload", self.remote)
        results: list[StepResult] = []
        for step in self.steps:
            inputs = results[-1]._as_inputs() if results else self.inputs
            results.append(self._run_step(step, inputs))
        return results

    def _run_step(self, step: Step, inputs: Sequence[Input]) -> StepResult:
        log = ClientLog(self.local / f"step-{step.index}.log")
        if not run_client(self.target, self.runner._args_for_step(step.index), log, str(step)):
            earlier = {f"output/{i.name}": i for i in inputs if isinstance(i, InputFile)}
            raise diagnose(self.target, step, log, earlier | self.staged)
        if not log.job_id or "local" in log.job_id:
            raise HadoopError(
                f"{step} ran inside Hadoop's client ({log.job_id}), not on a cluster. "
                "In mapred-site.xml, mapreduce.framework.name must be yarn."
            )
        output = self.local / f"output-{step.index}"
        self.target.download(self.runner._step_output_uri(step.index), output)
        parts = {path.name: path.read_bytes() for path in sorted(output.glob("part-*"))}
        return StepResult(parts, log.counters, step, inputs, log.job_id)
