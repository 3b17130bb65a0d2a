"""Identifying pictures with an exported model. It needs only onnxruntime, NumPy and Pillow."""

import json
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
import onnxruntime

from woodcore.errors import UnreadableFile
from woodcore.learning.evidence import Evidence, Limits
from woodcore.learning.framing import Framing
from woodcore.screening.answers import Answer, Rule
from woodcore.screening.scales import tiles_of

NETWORK, DESCRIPTION, INPUT = "model.onnx", "model.json", "views"


class FieldModel:
    def __init__(self, folder: Path) -> None:
        described = json.loads((folder / DESCRIPTION).read_bytes())
        limits = Limits.from_json(described["rule"]["limits"])
        self._rule = Rule(described["classes"], described["rank"], limits)
        self._framing = Framing(**described["preprocessing"]["framing"])
        self._fields = described["preprocessing"]["fields_of_view_um"]
        self._session = onnxruntime.InferenceSession(folder / NETWORK)

    def answer(self, content: bytes, um_per_px: float | None = None) -> Answer:
        tiles = tiles_of(content, self._framing, um_per_px, self._fields).pixels
        return self._rule.decide(Evidence.pooled([self._evidence(tile) for tile in tiles]))

    def _evidence(self, pixels: np.ndarray) -> Evidence:
        views = self._framing.views_of(pixels).transpose(0, 3, 1, 2) / np.float32(255)
        return Evidence.of(*self._session.run(None, {INPUT: views}))


def main(folder: Path) -> None:
    parser = ArgumentParser(description="Name the wood in pictures, a line of JSON for each.")
    parser.add_argument("images", metavar="IMAGE", nargs="+")
    parser.add_argument("--um-per-px", type=float, metavar="X")
    arguments, model = parser.parse_args(), FieldModel(folder)
    for image in arguments.images:
        try:
            answer = model.answer(Path(image).read_bytes(), arguments.um_per_px)
            reason = answer.reason
        except (UnreadableFile, OSError) as error:
            answer, reason = Answer(), f"Not used: {error}."
        print(json.dumps({"file": image, "answer": answer.taxon, "reason": reason}))
