"""Progress bars, shown only once a wait has grown long."""

import os
from typing import Any


def progress_bar(description: str, total: float, **options: Any) -> Any:
    from tqdm.auto import tqdm

    off = os.environ.get("MRLAB_PROGRESS") == "0"
    # disable=None keeps the bar out of a redirected standard error.
    return tqdm(desc=description, total=total, delay=2, leave=False, disable=off or None, **options)
