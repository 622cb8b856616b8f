"""What differs between the engines. `space` is a folder on the cluster, or None to simulate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from mrlab import simulator
from mrlab.errors import InputError
from mrlab.inputs import Input, InputFile, is_hdfs
from mrlab.planning.plan import Step
from mrlab.planning.request import Request
from mrlab.result.finished import FinishedJob
from mrlab.simulator.ranges import with_split_points

if TYPE_CHECKING:
    from mrlab.hadoop.workspace import Workspace


@contextmanager
def opened(request: Request) -> Iterator[Workspace | None]:
    """A folder on the cluster, or None for the simulator."""
    output = request.output
    if output is not None and not is_hdfs(output):
        raise InputError.tr(
            "output is a folder in HDFS, such as 'hdfs:///counts', and {output!r} is not. For "
            "a folder on this machine, use the result's .save(folder).",
            output=output,
        )
    if request.engine == "hadoop":
        from mrlab.hadoop.workspace import workspace

        with workspace(output) as space:
            yield space
    elif output:
        raise InputError.tr('The simulator can\'t write to hdfs://. Use engine="hadoop".')
    else:
        yield None


def download(space: Workspace | None, uri: str, copy: Path) -> None:
    """Copy a side file from HDFS."""
    if not space:
        raise InputError.tr('The simulator can\'t read hdfs:// side files. Use engine="hadoop".')
    from mrlab.hadoop.targets.base import literal

    space.target.call("hadoop", "fs", "-get", literal(uri), copy.as_uri())


def run_steps(space: Workspace | None, steps: list[Step], inputs: Sequence[Input]) -> FinishedJob:
    if space:
        from mrlab.hadoop import submit

        return submit.run_steps(space, steps, inputs, with_split_points)
    files = [each for each in inputs if isinstance(each, InputFile)]
    if len(files) < len(inputs):
        raise InputError.tr('The simulator can\'t read hdfs:// inputs. Use engine="hadoop".')
    return simulator.run_steps(steps, files)
