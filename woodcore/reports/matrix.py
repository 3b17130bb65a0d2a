"""The confusion matrix as a Plotly figure."""

from html import escape
from itertools import groupby

import numpy as np
import plotly.graph_objects as go

from woodcore.colours import GREY, INK
from woodcore.evaluation.scoring import Scoring

# Dark blue for right answers and light orange for mistakes differ in any colour vision.
_SCALE = [(0, "#EB7F2B"), (0.499, "#FBD3AC"), (0.501, "#3F83B0"), (1, "#083F66")]
_GRID = "#ECE6DA"
_LONGEST_LABEL = 34
FITS_ON_SCREEN, MOST_DRAWN = 50, 120


def most_confused(scoring: Scoring, among: np.ndarray) -> np.ndarray:
    """Those of these places in `scoring.names` that have a part in any mistake, the worst first."""
    wrong, size = scoring.truth != scoring.predicted, len(scoring.names)
    parts = np.bincount(np.r_[scoring.truth[wrong], scoring.predicted[wrong]], minlength=size)[
        among
    ]
    return among[np.argsort(-parts, kind="stable")][: np.count_nonzero(parts)]


def confusion_figure(
    scoring: Scoring, shown: np.ndarray | None = None, *, shares: bool
) -> go.Figure:
    """Each point of the second trace carries its cell's indices in `scoring.names`."""
    shown = np.arange(len(scoring.names)) if shown is None else shown
    counts, totals = scoring.matrix[np.ix_(shown, shown)], scoring.matrix[shown].sum(1)
    row_shares = counts / totals.clip(1)[:, None]
    right = np.eye(len(shown), dtype=bool)
    depth = row_shares if shares else counts / max(counts.max(), 1)
    # The root keeps a single mistake visible beside a large diagonal.
    colour = np.where(counts > 0, np.where(right, 1, -1) * (0.02 + 0.98 * depth**0.5), np.nan)
    cell = int(np.clip(700 // len(shown), 14, 44))
    font = int(np.clip(cell * 0.45, 10, 14))

    names = [escape(scoring.names[index], quote=False) for index in shown]
    rows, columns = np.nonzero(counts)
    cells = list(zip(rows.tolist(), columns.tolist(), strict=True))
    heat = go.Heatmap(
        z=colour.astype(np.float32),
        zmin=-1,
        zmax=1,
        colorscale=_SCALE,
        showscale=False,
        hoverinfo="skip",
    )
    # A heat map reports no clicks, so invisible markers lie over its filled cells.
    targets = go.Scatter(
        x=columns.tolist(),
        y=rows.tolist(),
        mode="markers+text",
        marker={"symbol": "square", "size": cell, "opacity": 0},
        selected={"marker": {"opacity": 0}},
        unselected={"marker": {"opacity": 0}},
        text=[_number(counts[at], row_shares[at] if shares else None, cell) for at in cells],
        textfont={
            "size": font if cell > 20 else 8,
            "color": ["white" if right[at] else INK for at in cells],
        },
        customdata=[[int(shown[row]), int(shown[column])] for row, column in cells],
        hovertext=[
            f"<i>{names[row]}</i><br>"
            + ("named rightly" if row == column else f"taken for <i>{names[column]}</i>")
            + f"<br>{counts[row, column]} of {totals[row]} images. Click to see them."
            for row, column in cells
        ],
        hoverinfo="text",
    )
    short = [shortened(scoring.names[index]) for index in shown]
    across = [f"<i>{escape(name, quote=False)}</i>" for name in short]
    down = [label + ("" if n else " (untested)") for label, n in zip(across, totals, strict=True)]
    top = int(max(map(len, short)) * font * 0.48) + 42
    left = top + (0 if totals.all() else 5 * font)
    size, edge = cell * len(shown), len(shown) - 0.5
    axis = {
        "tickvals": list(range(len(shown))),
        "tickfont": {"size": font, "color": INK},
        "fixedrange": True,
        "showgrid": False,
        "zeroline": False,
        "ticks": "",
        "ticklabelstandoff": 5,
        "automargin": False,
        "minor": {"tick0": 0.5, "dtick": 1, "showgrid": True, "gridcolor": _GRID},
    }
    layout = {
        "width": left + size + 20,
        "height": top + size + 10,
        "margin": {"l": left, "t": top, "r": 20, "b": 10},
        "xaxis": axis
        | {"ticktext": across, "range": [-0.5, edge], "side": "top", "tickangle": -90},
        "yaxis": axis | {"ticktext": down, "range": [edge, -0.5]},
        "annotations": [
            _heading("The model’s answer", x=0.5, y=1, yshift=top - 12),
            _heading("The label", x=0, y=0.5, xshift=12 - left, textangle=-90),
        ],
        "shapes": [] if scoring.rank == "family" else _blocks([scoring.parents[i] for i in shown]),
        "template": "none",
        "font": {"family": "Source Sans, sans-serif"},
        "plot_bgcolor": "white",
        "paper_bgcolor": "rgba(0,0,0,0)",
        "hoverlabel": {"bgcolor": "white", "font": {"color": INK}},
        "hoverdistance": 1,
        "dragmode": False,
        "showlegend": False,
    }
    return go.Figure([heat, targets, _diagonal_names(across)], layout)


def _diagonal_names(labels: list[str]) -> go.Scatter:
    """Far down a large matrix both axes have scrolled away, so the names are repeated."""
    places = list(range(FITS_ON_SCREEN, len(labels)))
    return go.Scatter(
        x=[place - 0.7 for place in places],
        y=places,
        mode="text",
        text=labels[FITS_ON_SCREEN:],
        textposition="middle left",
        textfont={"size": 10, "color": GREY},
        hoverinfo="skip",
    )


def _number(count: int, share: float | None, cell: int) -> str:
    if share is None:
        return str(count)
    return (f"{100 * share:.0f}" if share >= 0.01 else "&lt;1") + ("%" if cell >= 36 else "")


def shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"


def _heading(text: str, **place: float) -> dict[str, object]:
    anchors = {"xref": "paper", "yref": "paper", "xanchor": "center", "yanchor": "middle"}
    return {"text": f"<b>{text}</b>", "showarrow": False, "font": {"size": 14}, **anchors, **place}


def _blocks(parents: list[str]) -> list[dict[str, object]]:
    """An outline round each genus, or each family."""
    outlines: list[dict[str, object]] = []
    start = -0.5
    for _, members in groupby(parents):
        end = start + len(list(members))
        corners = {"x0": start, "y0": start, "x1": end, "y1": end}
        outlines.append({"type": "rect", "line": {"color": INK, "width": 1.3}, **corners})
        start = end
    return outlines
