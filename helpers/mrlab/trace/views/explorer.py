"""The explorer's kernel side. explorer.js draws the view that this file describes."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython.display import display, publish_display_data

from mrlab.errors import MrlabError
from mrlab.messages import current_locale, tr
from mrlab.trace.views import captions
from mrlab.trace.views.sketch import sketch
from mrlab.trace.views.steps import StepTrace, no_such_key

# A saved notebook keeps a widget's id, and shows an error for it once the kernel is gone. So the
# outputs are a picture, a note and the widget. This shows the live widget, or else the other two.
EITHER = """<style>
.jp-OutputArea-child:has(+ * .mrlab-still):has(+ * + * .mrlab-explorer),
.jp-OutputArea-child:has(.mrlab-still):has(+ * .mrlab-explorer),
.jp-OutputArea-child:has(.mrlab-still) + :not(:has(.mrlab-explorer)) { display: none }
</style>"""


class Explorer(anywidget.AnyWidget):
    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")

    # The browser sets these two, and gets a new view. Moving among stages needs no kernel.
    _step = traitlets.Int(0).tag(sync=True)
    _key = traitlets.Unicode("").tag(sync=True)
    _view: traitlets.Dict[str, Any] = traitlets.Dict().tag(sync=True)
    _words: traitlets.Dict[str, str] = traitlets.Dict().tag(sync=True)

    def __init__(self, steps: list[StepTrace], still: object) -> None:
        super().__init__(_view=_view(steps, 0, ""), _words=_words())
        self._steps, self._still = steps, still

    def _ipython_display_(self) -> None:
        note = tr("This is a still picture. If there is no explorer below it, run the cell again.")
        display(self._still)
        html = f'{EITHER}<p class="mrlab-still">{note}</p>'
        publish_display_data({"text/html": html, "text/plain": note})
        publish_display_data(*self._repr_mimebundle_() or ())

    @traitlets.observe("_step", "_key")
    def _update(self, _: object) -> None:
        try:
            self._view = _view(self._steps, self._step, self._key)
        except MrlabError as error:  # raised here, it would only reach JupyterLab's log
            self._view = self._view | {"key": self._key, "story": str(error)}

    def __repr__(self) -> str:
        return tr("<Trace explorer: it needs a running kernel>")


def _words() -> dict[str, str]:
    """All that explorer.js says by itself."""
    return {
        "language": current_locale().replace("_", "-"),
        "back": tr("← Back"),
        "next": tr("Next →"),
        "step": tr("Step"),
        "key": tr("Key to follow"),
        "typeKey": tr("Type a key, or click a record"),
        "allKeys": tr("All keys"),
        "fromHook": tr("from {hook}", hook="{hook}"),
        "noKernel": tr(
            "The kernel has stopped. To follow a key or change the step, run this cell again."
        ),
    }


def _view(steps: list[StepTrace], index: int, key: str) -> dict[str, Any]:
    step = steps[index]
    followed = step.follow(key) if key else None
    drawn, story, lit = step.overview, [], []
    if followed:
        story, lit = captions.journey(followed), followed.labels
        if not drawn.whole:  # the sample may not hold the key
            drawn = sketch(followed, drawn)
    elif key:
        story = [no_such_key(key, [step])]
    return {
        "steps": [each.title for each in steps],
        "step": index,
        "key": key,
        "lit": lit,
        "story": captions.paragraph(story),
        "columns": [
            asdict(column) | {"caption": captions.explain(step.recording, column.stage)}
            for column in drawn.columns
        ],
        "whole": drawn.whole,
        "colour": drawn.colour,
        "notes": captions.paragraph(captions.notes(drawn, step.recording, step.cluster)),
    }
