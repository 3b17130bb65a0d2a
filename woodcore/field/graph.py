"""A run's network, with all that an answer rests on, as ONNX."""

import logging
import warnings
from dataclasses import fields
from pathlib import Path

import torch

from woodcore.errors import WoodcoreError
from woodcore.field.runner import INPUT
from woodcore.learning.evidence import Evidence
from woodcore.learning.framing import LONGEST_ASPECT, Framing
from woodcore.learning.prediction import Examiner
from woodcore.learning.run_folder import RunFolder


def write_graph(folder: RunFolder, path: Path) -> Framing:
    examiner = Examiner(folder).requires_grad_(False)
    framing = examiner.model.features.framing
    shape, sides = [framing.views, 3, framing.height, framing.width], None
    if framing.fit == "whole":  # the picture keeps its aspect, so both sides vary
        step = framing.multiple
        steps = {"min": framing.height // step, "max": LONGEST_ASPECT * framing.height // step}
        sides = (
            {
                2: step * torch.export.Dim("rows", **steps),
                3: step * torch.export.Dim("columns", **steps),
            },
        )
        shape[2:] = framing.height + 2 * step, framing.width + 5 * step
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                examiner,
                (torch.rand(shape),),
                input_names=[INPUT],
                output_names=[part.name for part in fields(Evidence)],
                dynamic_shapes=sides,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        raise WoodcoreError(
            f"{folder.settings.recipe.weights.backbone} cannot be written as ONNX. Train with "
            "another network."
        ) from error
    assert program
    for node in program.model.graph:
        node.metadata_props.clear()  # they name this computer's folders
    program.save(path)
    return framing
