"""fastai's usual recipe. The clock covers reading and training, but no imports or downloads."""

import json
import sys
import time
from pathlib import Path

import pandas as pd
import timm
from fastai.vision.all import ImageDataLoaders, Resize, aug_transforms, set_seed, vision_learner

BACKBONE = "resnet18.a1_in1k"

job = json.load(sys.stdin)
timm.create_model(BACKBONE, pretrained=True)
set_seed(job["seed"])
started = time.perf_counter()
files = [*job["train"], *job["validation"]]
rows = pd.DataFrame({"file": files, "label": [Path(file).parent.name for file in files]})
loaders = ImageDataLoaders.from_df(
    rows.assign(is_valid=rows.index >= len(job["train"])),
    path="/",
    valid_col="is_valid",
    item_tfms=Resize(224),
    batch_tfms=aug_transforms(),
    bs=32,
)
learner = vision_learner(loaders, BACKBONE)
with learner.no_bar(), learner.no_logging():
    learner.fine_tune(job["epochs"])
    seconds = time.perf_counter() - started
    scores, _ = learner.get_preds(dl=loaders.test_dl(pd.DataFrame({"file": job["predict"]})))
print(json.dumps({"seconds": seconds, "folders": [loaders.vocab[i] for i in scores.argmax(1)]}))
