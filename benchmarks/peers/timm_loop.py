"""A plain timm loop over a folder, with Woodcore's backbone at Woodcore's size."""

import json
import sys

import timm
import torch
from torch.utils.data import DataLoader
from torchvision.datasets import ImageFolder

job = json.load(sys.stdin)
model = timm.create_model(
    "vit_small_patch14_dinov2.lvd142m", pretrained=True, img_size=224, num_classes=21
).eval()
config = timm.data.resolve_data_config({"input_size": (3, 224, 224)}, model=model)
pictures = ImageFolder(job["folder"], timm.data.create_transform(**config))
with torch.inference_mode():
    found = [model(pixels).softmax(1).argmax(1) for pixels, _ in DataLoader(pictures, 32)]
print(json.dumps({"images": len(torch.cat(found))}))
