"""Kılıç's Swin-T recipe: Woodcore beside a plain PyTorch loop, in one run.

    python benchmarks/swin_speed.py FOLDER SHEET [--device cuda] [--epochs 10]

Both clocks cover reading the images and the training steps. Between epochs, Woodcore's also covers
its validation and checkpoints, which the plain loop does without.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import timm
import torch
from PIL import Image
from torchvision import transforms

from woodcore.learning.recipes import RECIPES

SWIN = RECIPES["swin"]


def plain_loop(folder: Path, sheet: Path, device: str, epochs: int) -> float:
    """Images a second."""
    with sheet.open(encoding="utf-8") as table:
        files = [row["file"] for row in csv.DictReader(table) if row["split"] == "train"]
    classes = sorted({file.split("/")[0] for file in files})
    model = timm.create_model(SWIN.weights.backbone, pretrained=True, num_classes=len(classes))
    optimiser = torch.optim.AdamW(model.to(device).parameters(), SWIN.learning_rate)
    normalise = transforms.Normalize(
        timm.data.IMAGENET_DEFAULT_MEAN, timm.data.IMAGENET_DEFAULT_STD
    )
    prepare = transforms.Compose([transforms.Resize((224, 224)), transforms.ToTensor(), normalise])
    started = time.perf_counter()
    orders = [torch.randperm(len(files)) for _ in range(epochs)]
    for batch in (batch for order in orders for batch in order.split(SWIN.batch_size)):
        pixels = torch.stack([prepare(Image.open(folder / files[i]).convert("RGB")) for i in batch])
        labels = torch.tensor([classes.index(files[i].split("/")[0]) for i in batch])
        loss = torch.nn.functional.cross_entropy(model(pixels.to(device)), labels.to(device))
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    loss.item()  # waits for the device
    return epochs * len(files) / (time.perf_counter() - started)


def woodcore(folder: Path, sheet: Path, device: str, epochs: int) -> float:
    with tempfile.TemporaryDirectory() as workspace:

        def command(*words: str | Path) -> str:
            common = (sys.executable, "-m", "woodcore", "--workspace", workspace, "--json")
            return subprocess.check_output([*common, *words], text=True)

        command("import", folder, "--sheet", sheet)
        length = ("--epochs", str(epochs), "--stop-after", str(epochs))
        command("train", "--recipe", "swin", *length, "--device", device, "--detach")
        while (run := json.loads(command("runs"))[0])["state"] in ("queued", "running"):
            time.sleep(30 if device == "cpu" else 2)  # asking takes the processor from training
        log = Path(run["folder"], "progress.jsonl").read_text().splitlines()
        manifest = Path(run["folder"], "manifest.csv").read_text(encoding="utf-8").splitlines()
    began = {line.get("stage"): line["at"] for line in map(json.loads, reversed(log))}
    seconds = (
        began[f"All layers, epoch {epochs} of {epochs}: checking"] - began["Reading the images"]
    )
    return epochs * sum(row["use"] == "learn" for row in csv.DictReader(manifest)) / seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sheet", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--epochs", type=int, default=1)
    given = parser.parse_args()
    inputs = given.folder.resolve(), given.sheet.resolve(), given.device, given.epochs
    ours, plain = woodcore(*inputs), plain_loop(*inputs)
    print(json.dumps({"woodcore": ours, "plain_loop": plain, "times_faster": ours / plain}))
