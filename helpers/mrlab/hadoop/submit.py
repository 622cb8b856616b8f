"""Run a job's steps on a cluster."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mrlab.errors import InputError, JobError, warn
from mrlab.hadoop import shipping
from mrlab.hadoop.client import ClientLog, require_yarn, wait_for_job
from mrlab.hadoop.diagnosis import diagnose
from mrlab.hadoop.file_formats import sequence_file
from mrlab.hadoop.streaming import Runner
from mrlab.hadoop.uploads import Upload, as_files
from mrlab.hadoop.workspace import Workspace
from mrlab.host.folders import write_files
from mrlab.inputs import HdfsInput, Input, LargeFile, Text
from mrlab.messages import tr
from mrlab.planning.phases import Phase
from mrlab.planning.plan import SPLIT_POINTS, Step
from mrlab.result.finished import FinishedJob, FinishedStep
from mrlab.task.worker import short_path

Sampler = Callable[[Step, Sequence[Input]], Step]  # gives a step its split points, if it needs any


def run_steps(
    space: Workspace, steps: list[Step], inputs: Sequence[Input], sampler: Sampler
) -> FinishedJob:
    for step in steps:
        if step.description["type"] != "streaming":
            raise InputError.tr("mrlab runs streaming steps, and {step} is not one.", step=step)
        if step.doubt:
            raise JobError(step.doubt)
    with space.explained(), TemporaryDirectory(prefix="mrlab-run-") as folder:
        submission = Submission(space, steps, inputs, Path(folder))
        done = submission.run(sampler)
        return FinishedJob(done, space.target.name, cluster_label=space.target.label)


class Submission:
    """One run of a job: it uploads the files, and then submits each step in turn."""

    def __init__(
        self, space: Workspace, steps: list[Step], inputs: Sequence[Input], local: Path
    ) -> None:
        self.space, self.steps, self.inputs, self.local = space, steps, inputs, local
        self.upload = Upload(space)
        self.paths = self.upload.paths([each for each in inputs if isinstance(each, Text)])
        self.paths += [each.uri for each in inputs if isinstance(each, HdfsInput)]
        self.outputs = [space.new_path("output") for _ in steps]
        self.staged = {short_path(path): file for path, file in self.upload.inputs.items()}
        self.runner = Runner(space.target, self.upload.folder, self.outputs, **self._options())

    def _options(self) -> dict[str, Any]:
        program, outputs = self.steps[0].program, list(map(short_path, self.outputs))
        archives = {"mrlab-job": shipping.job_archive(self.steps, self.staged, outputs)}
        if not self.space.target.has_our_packages:
            archives["mrlab-packages"] = shipping.packages_archive(program)
        write_files(self.local, {f"{name}.tar.gz": data for name, data in archives.items()})
        return {
            "steps": [self._description(step) for step in self.steps],
            "input_paths": self.paths,
            "upload_archives": [f"{self.local / name}.tar.gz#{name}" for name in archives],
            "local_tmp_dir": str(self.local),
            # mrjob imports distutils, and setuptools' copy would double each task's start-up.
            "cmdenv": {"PYTHONUTF8": "1", "SETUPTOOLS_USE_DISTUTILS": "stdlib"},
            "hadoop_input_format": program.java.get("HADOOP_INPUT_FORMAT"),
            "hadoop_output_format": program.java.get("HADOOP_OUTPUT_FORMAT"),
            "libjars": program.java.get("LIBJARS"),
        }

    def _description(self, step: Step) -> dict[str, Any]:
        """The step as mrjob's runner takes it. Our worker starts every task, even a command."""
        tasks = {phase.value: {"type": "script"} for phase in Phase if step.has(phase)}
        classes = {phase.value: step.description[phase] for phase in step.java_classes}
        return {"type": "streaming", **tasks, **classes, "jobconf": self._conf(step)}

    def _conf(self, step: Step) -> dict[str, Any]:
        name = {"mapreduce.job.name": f"{step.program.file.class_name}, step {step.index + 1}"}
        return name | self.space.jobconf | step.conf | _later_timeout(step)

    def run(self, sampler: Sampler) -> list[FinishedStep]:
        self.upload.send(self.runner.files_to_upload())
        results: list[FinishedStep] = []
        for step in self.steps:
            inputs = results[-1].as_inputs() if results else self.inputs
            results.append(self._run_step(sampler(step, inputs), inputs))
        return results

    def _send_split_points(self, step: Step) -> list[str]:
        """Upload the split points, and return the option that tells Hadoop where they are."""
        folder = self.space.new_path("ranges")
        self.space.target.upload(as_files({"points": sequence_file(step.split_points)}), folder)
        return ["-D", f"{SPLIT_POINTS}={folder}/points"]

    def _run_step(self, step: Step, inputs: Sequence[Input]) -> FinishedStep:
        target, log = self.space.target, ClientLog(self.local / f"client-{step.index}")
        words = self.runner.command(step.index)
        if step.split_points:
            words[3:3] = self._send_split_points(step)  # after `hadoop jar JAR`
        log.folder.mkdir()
        client = target.start_step(words, log.folder, self.local)
        if not wait_for_job(target, client, log, str(step)):
            files = [each for each in inputs if isinstance(each, LargeFile)]
            earlier = {short_path(file.place.path): file for file in files if file.place}
            raise diagnose(target, step, log, earlier | self.staged)
        _check_job_id(step, log.job_id)
        output = self.outputs[step.index]
        sizes = {name: size for name, size in target.sizes(output).items() if _is_part(name)}
        return FinishedStep(step, inputs, self.space.parts(output, sizes), log.counters, log.job_id)


def _is_part(name: str) -> bool:
    return name.startswith("part-") and "/" not in name


def _later_timeout(step: Step) -> dict[str, int]:
    """A timeout for Hadoop that lets our worker end a silent command first, and say why."""
    patience = max((command.patience for command in step.commands.values()), default=0)
    return {"mapreduce.task.timeout": int(patience * 1000) + 60_000} if patience else {}


def _check_job_id(step: Step, job_id: str | None) -> None:
    if not job_id:
        warn(
            tr(
                "Hadoop's client printed no job id and no counters for {step}, so the result has "
                "none. The client's log4j settings must let it log at the level INFO.",
                step=step,
            )
        )
    else:
        require_yarn(job_id)
