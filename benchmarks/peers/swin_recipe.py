"""Kılıç's Swin-T recipe as a plain torch and timm loop. The clock covers reading and training."""

import json
import sys
import time
from pathlib import Path

import timm
import torch
from PIL import Image
from torchvision import transforms

job = json.load(sys.stdin)
torch.manual_seed(job["seed"])
files, device = job["train"], job["device"]
classes = sorted({Path(file).parent.name for file in files})
model = timm.create_model(
    "swin_tiny_patch4_window7_224.ms_in1k", pretrained=True, num_classes=len(classes)
).to(device)
optimiser = torch.optim.AdamW(model.parameters(), 1e-4, weight_decay=0.01)
normalise = transforms.Normalize(timm.data.IMAGENET_DEFAULT_MEAN, timm.data.IMAGENET_DEFAULT_STD)
prepare = transforms.Compose([transforms.Resize((224, 224)), transforms.ToTensor(), normalise])


def scores_of(batch: list[str]) -> torch.Tensor:
    pixels = torch.stack([prepare(Image.open(file).convert("RGB")) for file in batch])
    return model(pixels.to(device))


started = time.perf_counter()
for _ in range(job["epochs"]):
    for places in torch.randperm(len(files)).split(8):
        batch = [files[place] for place in places]
        labels = torch.tensor([classes.index(Path(file).parent.name) for file in batch])
        loss = torch.nn.functional.cross_entropy(scores_of(batch), labels.to(device))
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
loss.item()  # waits for the device
seconds = time.perf_counter() - started
model.eval()
with torch.no_grad():
    folders = [classes[int(scores_of([file]).argmax())] for file in job["predict"]]
print(json.dumps({"seconds": seconds, "folders": folders}))
