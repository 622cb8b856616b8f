"""`mrlab.show_pipeline`: the simulator's top function, for students to read."""

import inspect
import re
from dataclasses import dataclass

from mrlab.course.plain import plain_job
from mrlab.simulator.pipeline import run_step


@dataclass(frozen=True)
class Listing:
    code: str

    def __repr__(self) -> str:
        return self.code

    def _repr_markdown_(self) -> str:
        return f"```python\n{self.code}\n```"


def show_pipeline() -> Listing:
    """The function that runs each step of a job in the simulator, without its type annotations."""
    code = plain_job(inspect.getsource(run_step))
    return Listing(re.sub(r"\(\n +(.*)\n\):", r"(\1):", code))  # the arguments now fit on one line
