"""A report's charts, as pictures that need no script and print sharply."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from woodcore.colours import BLUE, ORANGE
from woodcore.evaluation.intervals import Share

_GREY = "#9A9184"


@dataclass(frozen=True)
class Point:
    x: float
    y: Share


def coverage_chart(curve: Sequence[Point], chosen: tuple[float, float] | None) -> bytes:
    axes = _axes("Images answered, the surest first", "Right among those answered")
    across = [point.x for point in curve]
    lows, values, highs = zip(*((p.y.low, p.y.value, p.y.high) for p in curve), strict=True)
    axes.fill_between(across, lows, highs, color=BLUE, alpha=0.15, linewidth=0)
    axes.plot(across, values, color=BLUE, label="By probability alone")
    if chosen:
        axes.plot(*chosen, "D", color=ORANGE, label="Woodcore's answers", clip_on=False)
    axes.legend(loc="lower right", frameon=False)
    return _svg(axes)


def calibration_chart(bins: Sequence[Point]) -> bytes:
    axes = _axes("How sure the model was", "How often it was right")
    axes.plot([0, 1], [0, 1], "--", color=_GREY, linewidth=1)
    _with_intervals(axes, bins, "o")
    return _svg(axes)


def history_chart(runs: Sequence[tuple[datetime, Share]]) -> bytes:
    axes = _axes("", "Test accuracy")
    _with_intervals(axes, [Point(date2num(when), share) for when, share in runs], "o-")
    days = AutoDateLocator(minticks=2, maxticks=6)
    axes.xaxis.set(major_locator=days, major_formatter=ConciseDateFormatter(days))
    return _svg(axes)


def _axes(across: str, up: str) -> Axes:
    axes = Figure(figsize=(4.2, 2.8), layout="constrained").subplots()
    axes.set(xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#E6DFD1", linewidth=0.6)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    return axes


def _with_intervals(axes: Axes, points: Sequence[Point], style: str) -> None:
    reach = [[p.y.value - p.y.low for p in points], [p.y.high - p.y.value for p in points]]
    axes.errorbar([p.x for p in points], [p.y.value for p in points], reach, fmt=style, color=BLUE)


def _svg(axes: Axes) -> bytes:
    stream = io.BytesIO()
    axes.figure.figure.savefig(stream, format="svg", transparent=True)
    return stream.getvalue()
