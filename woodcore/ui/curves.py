"""Loss and accuracy against epochs."""

from collections.abc import Mapping, Sequence
from html import escape

import plotly.graph_objects as go
import streamlit as st

from woodcore.colours import COLOURS, GREY
from woodcore.jobs.runs import Run
from woodcore.learning.journal import Journal, Point

# Dashes tell lines apart as well.
_COLOURS = COLOURS[:4]
_DASHES = ("solid", "dash")


def training_curves(journal: Journal, key: str) -> None:
    """One run: training beside validation, with the kept epoch marked."""
    lines = {
        part.capitalize(): [point for point in journal.points if point.part == part]
        for part in ("training", "validation")
    }
    _side_by_side(lines, key, journal.kept_epoch)


def validation_curves(runs: Mapping[str, Run], key: str) -> None:
    """Several runs, by what each is to be called."""
    lines = {
        name: [point for point in run.journal.points if point.part == "validation"]
        for name, run in runs.items()
    }
    _side_by_side(lines, key, None, "Validation ")


def _side_by_side(
    lines: Mapping[str, Sequence[Point]], key: str, kept: float | None, of: str = ""
) -> None:
    if not any(lines.values()):
        return
    for column, measure in zip(st.columns(2), ("loss", "accuracy"), strict=True):
        figure = go.Figure(
            [_line(index, name, lines[name], measure) for index, name in enumerate(lines)]
        )
        if kept is not None:
            figure.add_vline(kept, line_dash="dot", line_color=GREY, annotation_text="kept")
        last = max(point.epoch for points in lines.values() for point in points)
        figure.update_layout(
            height=300 + 20 * (len(lines) // 3),
            margin={"l": 0, "r": 10, "t": 20, "b": 0},
            xaxis={
                "title": "Epoch",
                "rangemode": "tozero",
                "dtick": 1 if 1 <= last <= 12 else None,
            },
            yaxis={
                "title": f"{of}{measure}".capitalize(),
                **({"tickformat": ".1~%"} if measure == "accuracy" else {"rangemode": "tozero"}),
            },
            legend={"orientation": "h", "y": 1.08, "yanchor": "bottom"},
            showlegend=True,
        )
        column.plotly_chart(figure, key=f"{key} {measure}", config={"displayModeBar": False})


def _line(index: int, name: str, points: Sequence[Point], measure: str) -> go.Scatter:
    turn, colour = divmod(index, len(_COLOURS))
    return go.Scatter(
        x=[point.epoch for point in points],
        y=[getattr(point, measure) for point in points],
        text=[point.stage for point in points],
        name=escape(name, quote=False),
        mode="lines+markers" if len(points) < 40 else "lines",
        line={"color": _COLOURS[colour], "dash": _DASHES[turn % len(_DASHES)]},
    )
