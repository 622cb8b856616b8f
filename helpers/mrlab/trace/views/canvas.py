"""A sheet measured in points from its top left corner, and the few shapes of a flow figure."""

from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.path import Path

from mrlab.trace.views.style import INK, as_typed, fit, heading_weight

Point = tuple[float, float]


class Canvas:
    def __init__(self) -> None:
        # Not pyplot's, so a notebook shows it only when asked to.
        self.figure = Figure(facecolor="white")
        self.figure.set_layout_engine("none")
        FigureCanvasAgg(self.figure)
        self.ax = self.figure.add_axes((0, 0, 1, 1))
        self.ax.set_axis_off()

    def finish(self, width: float, height: float) -> Figure:
        self.figure.set_size_inches(width / 72, height / 72)
        self.ax.set(xlim=(0, width), ylim=(height, 0))
        return self.figure

    def text(
        self, at: Point, text: str, size: float, room: float, bold: bool = False, **style: Any
    ) -> None:
        """Write text, cut to `room`. `at` is halfway up the letters, so all scripts line up."""
        fitted = fit(text, room, size, bold)
        weight = heading_weight() if bold else "normal"
        style = {"color": INK, "weight": weight} | style | as_typed()
        self.ax.text(at[0], at[1] + 0.36 * size, fitted, size=size, va="baseline", **style)

    def box(self, at: Point, width: float, height: float, radius: float, **style: Any) -> None:
        shape = f"round,pad=0,rounding_size={radius}"
        self.ax.add_artist(FancyBboxPatch(at, width, height, boxstyle=shape, **style))

    def curve(self, start: Point, end: Point, **style: Any) -> None:
        """Draw an S-shaped line that is level at both ends."""
        middle = (start[0] + end[0]) / 2
        points = [start, (middle, start[1]), (middle, end[1]), end]
        path = Path(points, [Path.MOVETO, *[Path.CURVE4] * 3])
        self.ax.add_artist(PathPatch(path, fill=False, **style))
