"""`mrlab.run`: prepare a job's input, plan its steps, and hand both to an engine."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mrlab.errors import InputError
from mrlab.messages import tr
from mrlab.planning.java import plan_java
from mrlab.planning.javafile import JavaFile, names_java, read_java
from mrlab.planning.jobfile import JobFile, locate
from mrlab.recipes import RECIPES, Recipe, find_recipe
from mrlab.recipes.options import checked_options, review_dictionary, review_language
from mrlab.result import Result
from mrlab.result.finished import FinishedJob
from mrlab.runner.engines import opened, run_steps
from mrlab.runner.gather import Reading, gather
from mrlab.runner.remote import fetched
from mrlab.runner.request import GivenFiles, Request

if TYPE_CHECKING:
    from mrlab.hadoop.workspace import Workspace


def run(
    job: Any,
    inputs: Any,
    *,
    args: Sequence[Any] = (),
    encoding: str = "utf-8",
    engine: str = "sim",
    files: GivenFiles | None = None,
    jobconf: Mapping[str, Any] | None = None,
    output: str | None = None,
) -> Result:
    """Run a MapReduce job.

    job       an MRJob subclass, a file that holds one, mrlab.streaming(...), a .java file, the
              class of a %%java cell, or a recipe: "wordcount", "topn", "topn-counts", "index"
              or "tfidf"
    inputs    a file, a folder, an earlier result, mrlab.lines(...), or a list of these
    args      the job's own options, such as ["--top", "5"]
    encoding  that of the input files. An hdfs:// input is read in place, so it must be UTF-8
    engine    "sim", the simulator, or "hadoop"
    files     {name: path, bytes, a result or mrlab.lines(...)}, for each task's working folder
    jobconf   Hadoop settings, such as {"mapreduce.job.reduces": 3}
    output    on Hadoop, a new hdfs:// folder in which to leave the part files
    """
    request = Request.of(args, files, jobconf, engine)
    with opened(engine, output) as space:
        done = run_job(job, inputs, encoding, request, space)
    return Result(done)


def run_job(
    job: Any, inputs: Any, encoding: str, request: Request, space: Workspace | None = None
) -> FinishedJob:
    """With no workspace, in the simulator."""
    file = find_job(job)
    with fetched(request, file, space) as request:
        if isinstance(file, JavaFile) and space:
            return _run_java(space, file, inputs, encoding, request)
        recipe, steps = find_recipe(job), request.plan(file)
    options = checked_options(steps[0].program) if recipe else {}
    review_dictionary(steps[0].program)
    first = steps[0]
    files = gather(inputs, encoding, recipe, request.reading, first.reads_whole_files, first.conf)
    if "language" in options:
        review_language(options["language"], files)
    done = run_steps(space, steps, files)
    return _finish(space, recipe, done, request) if recipe else done


def find_job(job: Any) -> JobFile:
    """The file of the job, or of a recipe's first job, which takes its options."""
    if recipe := find_recipe(job):
        return locate(recipe.job)
    if isinstance(job, str | os.PathLike) and not Path(job).expanduser().is_file():
        raise InputError(
            tr(
                "{job!r} is neither a file nor one of {recipes}.",
                job=str(job),
                recipes=", ".join(RECIPES),
            )
        )
    return read_java(Path(job).expanduser()) if names_java(job) else locate(job)


def _run_java(
    space: Workspace, file: JavaFile, inputs: Any, encoding: str, request: Request
) -> FinishedJob:
    from mrlab.hadoop.java.submit import run_main

    step = plan_java(file, request.args, request.files, request.jobconf)
    files = gather(inputs, encoding, None, Reading.STREAMED, conf=step.conf)
    return run_main(space, file, step, files)


def _finish(
    space: Workspace | None, recipe: Recipe, done: FinishedJob, request: Request
) -> FinishedJob:
    if recipe.review:
        recipe.review(done.steps[0])
    if recipe.sequel:
        job, inputs, files = recipe.sequel(done.steps[-1])
        steps = replace(request, args=[], files=files).plan(locate(job))
        done = replace(done, steps=done.steps + run_steps(space, steps, inputs).steps)
    return replace(done, table=recipe.table)
