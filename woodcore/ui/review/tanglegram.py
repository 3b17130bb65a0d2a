"""Two trees of the same woods, facing each other, as a Plotly figure."""

from collections.abc import Callable
from html import escape

import plotly.graph_objects as go

from woodcore.colours import BLUE, GREY, INK, ORANGE
from woodcore.reports.matrix import shortened
from woodcore.review.trees import DEEPEST, Tree

# Across the figure, in hundredths. The right tree mirrors the left.
_LEAVES, _NAMES_END = 26, 45
_Point = tuple[float | None, float | None]


def tanglegram(expected: Tree, clustered: Tree) -> go.Figure:
    clustered = clustered.ordered_like(expected.leaves)
    expected = expected.ordered_like(clustered.leaves)
    left, right = ({leaf: y for y, leaf in enumerate(own.leaves)} for own in (expected, clustered))
    strokes: dict[str, list[_Point]] = {"plain": [], "alike": [], "model": [], "links": []}

    def draw(tree: Tree, rows: dict[str, int], across: Callable[[float], float], pen: str) -> float:
        """Returns the height at which the tree's stem leaves it."""
        if not tree.branches:
            return rows[tree.name]
        pen, fork = "alike" if tree.alike else pen, across(tree.height)
        stems = [draw(branch, rows, across, pen) for branch in tree.branches]
        for branch, y in zip(tree.branches, stems, strict=True):
            strokes[pen] += [(across(branch.height), y), (fork, y), (None, None)]
        strokes[pen] += [(fork, stems[0]), (fork, stems[-1]), (None, None)]
        return (stems[0] + stems[-1]) / 2

    def outwards(height: float) -> float:
        return 100 - _LEAVES + _LEAVES * height / DEEPEST

    draw(expected, left, lambda height: _LEAVES * (1 - height / expected.height), "plain")
    draw(clustered, right, outwards, "model")
    for leaf in left:
        strokes["links"] += [
            (_NAMES_END, left[leaf]),
            (100 - _NAMES_END, right[leaf]),
            (None, None),
        ]
    pens = {"links": ("#D8CFBF", 1), "plain": (GREY, 1.2), "alike": (BLUE, 3), "model": (ORANGE, 2)}
    lines = [
        go.Scatter(
            x=[x for x, _ in strokes[pen]],
            y=[y for _, y in strokes[pen]],
            mode="lines",
            line={"color": colour, "width": width},
        )
        for pen, (colour, width) in pens.items()
    ]
    names = [
        go.Scatter(
            x=[x] * len(rows),
            y=list(rows.values()),
            mode="text",
            text=[f" <i>{escape(shortened(name), quote=False)}</i> " for name in rows],
            textposition=side,
            textfont={"color": INK, "size": 13},
        )
        for rows, x, side in (
            (left, _LEAVES, "middle right"),
            (right, 100 - _LEAVES, "middle left"),
        )
    ]
    headings = {_LEAVES: "What an anatomist expects", 100 - _LEAVES: "What the model confuses"}
    ticks = {1: "10%", 3: "0.1%", DEEPEST: "never"}
    layout = {
        "height": 80 + 21 * len(left),
        "xaxis": {
            "range": [-1, 102],
            "tickvals": list(map(outwards, ticks)),
            "ticktext": list(ticks.values()),
            "zeroline": False,
        },
        "yaxis": {"range": [len(left) - 0.4, -2], "visible": False},
        "annotations": [
            {"x": x, "y": -1.4, "text": f"<b>{text}</b>", "showarrow": False}
            for x, text in headings.items()
        ],
        "hovermode": False,
        "showlegend": False,
    }
    return go.Figure([*lines, *names], layout)
