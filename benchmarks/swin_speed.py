"""Kılıç's Swin-T recipe for one epoch: Woodcore beside a plain PyTorch loop, in one run.

    python benchmarks/swin_speed.py FOLDER SHEET

Both clocks cover reading the images and the training steps, on the processor.
"""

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


def plain_loop(folder: Path, sheet: Path) -> float:
    """Images a second."""
    with sheet.open(encoding="utf-8") as table:
        files = [row["file"] for row in csv.DictReader(table) if row["split"] == "train"]
    classes = sorted({file.split("/")[0] for file in files})
    model = timm.create_model(SWIN.weights.backbone, pretrained=True, num_classes=len(classes))
    optimiser = torch.optim.AdamW(model.parameters(), SWIN.learning_rate)
    normalise = transforms.Normalize(
        timm.data.IMAGENET_DEFAULT_MEAN, timm.data.IMAGENET_DEFAULT_STD
    )
    prepare = transforms.Compose([transforms.Resize((224, 224)), transforms.ToTensor(), normalise])
    started = time.perf_counter()
    for batch in torch.randperm(len(files)).split(SWIN.batch_size):
        pixels = torch.stack([prepare(Image.open(folder / files[i]).convert("RGB")) for i in batch])
        labels = torch.tensor([classes.index(files[i].split("/")[0]) for i in batch])
        torch.nn.functional.cross_entropy(model(pixels), labels).backward()
        optimiser.step()
        optimiser.zero_grad()
    return len(files) / (time.perf_counter() - started)


def woodcore(folder: Path, sheet: Path) -> float:
    with tempfile.TemporaryDirectory() as workspace:

        def command(*words: str | Path) -> str:
            common = (sys.executable, "-m", "woodcore", "--workspace", workspace, "--json")
            return subprocess.check_output([*common, *words], text=True)

        command("import", folder, "--sheet", sheet)
        command("train", "--recipe", "swin", "--epochs", "1", "--device", "cpu", "--detach")
        while (run := json.loads(command("runs"))[0])["state"] in ("queued", "running"):
            time.sleep(30)
        log = Path(run["folder"], "progress.jsonl").read_text().splitlines()
        manifest = Path(run["folder"], "manifest.csv").read_text(encoding="utf-8").splitlines()
    began = {line.get("stage"): line["at"] for line in map(json.loads, reversed(log))}
    seconds = began["All layers, epoch 1 of 1: checking"] - began["Reading the images"]
    return sum(row["use"] == "learn" for row in csv.DictReader(manifest)) / seconds


if __name__ == "__main__":
    inputs = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
    ours, plain = woodcore(*inputs), plain_loop(*inputs)
    print(json.dumps({"woodcore": ours, "plain_loop": plain, "times_faster": ours / plain}))
