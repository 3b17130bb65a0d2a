"""How well vessels and rays are measured: against the demo's truth, a workbook, and the clock.

    python benchmarks/measuring.py demo
    python benchmarks/measuring.py workbook FOLDER
    python benchmarks/measuring.py folders FOLDER... [--overlays OUT]

`workbook` takes the images of GleidsonLeite/xiloteca, with their species.xlsx. `folders` counts
the pictures that get a figure, times them, and can draw what was found on each.
"""

import argparse
import json
import math
import time
from collections import Counter, defaultdict
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

from woodcore.anatomy.finding import find_layer
from woodcore.anatomy.layer import Layer
from woodcore.anatomy.measures import Measures, measure
from woodcore.collection.reader import read_image
from woodcore.demo.anatomy import SIDE, UM_PER_PX
from woodcore.demo.collection import Shot, all_shots, draw

XILOTECA_UM_PER_PX = 1000 / 185
# The workbook defines none of its words. These limits are IAWA's, and were not fitted.
LARGE_UM, NUMEROUS_PER_MM2, MOSTLY_SOLITARY = 200, 5, 2 / 3


def matches(found: list[tuple[float, float]], true: list[tuple[float, float, float]]) -> np.ndarray:
    """Pairs of places in the two lists, one to one, whose found centre is in the true vessel."""
    if not found or not true:
        return np.empty((0, 2), int)
    circles = np.array(true)
    outside = cdist(found, circles[:, :2]) > circles[:, 2] / 2
    pairs = np.stack(linear_sum_assignment(outside), axis=1)
    return pairs[~outside[*pairs.T]]


def demo(shots: list[Shot]) -> dict[str, Any]:
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(3))
    errors: dict[str, list[float]] = defaultdict(list)
    scores = []
    for shot in shots:
        content, truth = draw(shot)
        measures = measure(find_layer(content), UM_PER_PX)
        found, true = measures.vessels, truth["vessels"]
        pairs = matches(
            [(v.x, v.y) for v in found], [(v["x"], v["y"], v["diameter_px"]) for v in true]
        )
        tally = np.array([len(pairs), len(found), len(true)])
        scores.append(_f1(tally))
        for group in ("all", *(artifact["kind"] for artifact in truth["artifacts"])):
            counts[group] += tally
        errors["one diameter, px"] += [
            found[i].diameter_px - true[j]["diameter_px"] for i, j in pairs
        ]
        for name, error in _errors(measures, truth).items():
            errors[name].append(error)
    hits, outlined, drawn = counts["all"]
    return {
        "pictures": len(shots),
        "vessels": int(drawn),
        "precision": round(hits / outlined, 3),
        "recall": round(hits / drawn, 3),
        "f1": {group: _f1(tally) for group, tally in counts.items()},
        "pictures with f1 under 0.9": sum(score < 0.9 for score in scores),
        "errors": {
            name: {
                "n": len(values),
                "mean": round(float(np.mean(values)), 2),
                "95% within": round(float(np.quantile(np.abs(values), 0.95)), 2),
                "worst": round(float(np.abs(values).max()), 2),
            }
            for name, values in errors.items()
        },
    }


def _f1(tally: np.ndarray) -> float:
    return round(float(2 * tally[0] / (tally[1] + tally[2])), 3)


def _errors(measures: Measures, truth: dict[str, Any]) -> dict[str, float]:
    """Of the figures that were given."""
    vessels, layer = pd.DataFrame(truth["vessels"]), measures.layer
    rays = np.array([ray["points"] for ray in truth["rays"]])
    across = rays[..., 0].mean(axis=1)
    slope = np.polyfit(rays[0, :, 1], rays[..., 0].mean(axis=0), 1)[0]
    errors = {}
    if measures.mean_diameter_px and measures.solitary_share is not None:
        errors["count, %"] = 100 * (len(measures.vessels) / len(vessels) - 1)
        errors["mean diameter, %"] = 100 * (
            measures.mean_diameter_px / vessels["diameter_px"].mean() - 1
        )
        errors["solitary, points"] = 100 * (measures.solitary_share - vessels["solitary"].mean())
    if layer.ray_angle is not None:
        errors["ray angle, degrees"] = layer.ray_angle + math.degrees(math.atan(slope))
    if layer.ray_spacing:
        spacing = np.diff(across[(across > 0) & (across < SIDE)]).mean()
        errors["ray spacing, %"] = 100 * (layer.ray_spacing / spacing - 1)
    return errors


def workbook(folder: Path) -> dict[str, Any]:
    """The halves are alternate files in order of name."""
    rows = pd.read_excel(folder / "species.xlsx", engine="calamine", index_col="Nome vulgar")
    timbers = []
    for file in sorted(folder.glob("*.jpg")):
        row = rows.loc[get_close_matches(file.stem, rows.index, 1)[0]]
        measures = measure(find_layer(file.read_bytes()), XILOTECA_UM_PER_PX)
        timbers.append(
            {
                "size": measures.mean_diameter_um,
                "abundance": measures.vessels_per_mm2,
                "grouping": measures.solitary_share,
                "size in workbook": row["Tamanho dos Poros"] == "Grande",
                "abundance in workbook": row["Quantidade de Poros"] == "Numerosos",
                "grouping in workbook": row["Disposição dos Poros"]
                in ("Solitários na maioria", "Apenas solitários"),
            }
        )
    table = pd.DataFrame(timbers).astype(float)
    limits = {"size": LARGE_UM, "abundance": NUMEROUS_PER_MM2, "grouping": MOSTLY_SOLITARY}
    return {
        half: {name: _agreement(part, name, limit) for name, limit in limits.items()}
        for half, part in (("first half", table[::2]), ("second half", table[1::2]), ("all", table))
    }


def _agreement(table: pd.DataFrame, name: str, limit: float) -> dict[str, Any]:
    measured = table.dropna(subset=name)
    figures, said = measured[name], measured[f"{name} in workbook"] == 1
    return {
        "measured": f"{len(measured)} of {len(table)}",
        "agree": int(((figures > limit) == said).sum()),
        "commonest answer": int(said.value_counts().max()),
        "auc": round(roc_auc_score(said, figures), 2),
        "medians (no, yes)": figures.groupby(said).median().round(2).tolist(),
    }


def survey(folder: Path, overlays: Path | None) -> dict[str, Any]:
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if file.suffix.lower() in (".jpg", ".jpeg", ".png", ".bmp")
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]
    layers, seconds = [], []
    for number, file in enumerate(files):
        content, start = file.read_bytes(), time.perf_counter()
        layers.append(find_layer(content))
        measure(layers[-1], None)
        seconds.append(time.perf_counter() - start)
        if overlays:
            overlays.mkdir(parents=True, exist_ok=True)
            name = f"{folder.name}-{number}-{file.stem}.jpg"
            overlay(read_image(content), layers[-1]).save(overlays / name, quality=90)
    return {
        "pictures": len(files),
        "vessels": sum(layer.vessels is not None for layer in layers),
        "with a caution": sum(bool(layer.caution) for layer in layers),
        "ray direction": sum(layer.ray_angle is not None for layer in layers),
        "ray spacing": sum(layer.ray_spacing is not None for layer in layers),
        "refusals": Counter(layer.no_vessels for layer in layers if layer.vessels is None),
        "median seconds": round(float(np.median(seconds)), 2),
    }


def overlay(image: Image.Image, layer: Layer) -> Image.Image:
    """Green outlines, and a blue comb with the rays' direction and spacing."""
    pen, width = ImageDraw.Draw(image), max(1, image.width // 400)
    for outline in layer.vessels or []:
        pen.line([*outline, outline[0]], "lime", width)
    if layer.ray_angle is not None:
        turn = math.radians(layer.ray_angle)
        along = np.array([math.sin(turn), -math.cos(turn)]) * min(image.size) / 8
        step = np.array([math.cos(turn), math.sin(turn)]) * (layer.ray_spacing or 0)
        for tooth in range(-3, 4):
            middle = np.array(image.size) / 2 + tooth * step
            pen.line([*(middle - along), *(middle + along)], "cyan", width)
    return image


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("check", choices=["demo", "workbook", "folders"])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--overlays", type=Path)
    arguments = parser.parse_args()
    if arguments.check == "demo":
        figures = demo(all_shots())
    elif arguments.check == "workbook":
        figures = workbook(arguments.folders[0])
    else:
        figures = {str(folder): survey(folder, arguments.overlays) for folder in arguments.folders}
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
