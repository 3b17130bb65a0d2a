"""The peer: fastai's usual recipe on a folder of class folders and a sheet of `file,split`.

Runs in an environment of its own and prints one JSON document as its last line. Its clock covers
reading the files to the trained model, and leaves out imports, downloads and testing.
"""

import json
import sys
import time
from pathlib import Path

import pandas as pd
import timm
from fastai.vision.all import ImageDataLoaders, Resize, aug_transforms, set_seed, vision_learner

BACKBONE = "resnet18.a1_in1k"


def main(folder: Path, sheet: Path) -> None:
    timm.create_model(BACKBONE, pretrained=True)  # download before the clock starts
    set_seed(0)
    started = time.perf_counter()
    rows = pd.read_csv(sheet)
    rows["label"] = rows["file"].str.split("/").str[0]
    rows["is_valid"] = rows["split"] == "validation"
    test = rows[rows["split"] == "test"]
    loaders = ImageDataLoaders.from_df(
        rows[rows["split"] != "test"],
        path=folder,
        fn_col="file",
        label_col="label",
        valid_col="is_valid",
        item_tfms=Resize(224),
        batch_tfms=aug_transforms(),
        bs=32,
    )
    learner = vision_learner(loaders, BACKBONE)
    with learner.no_bar(), learner.no_logging():
        learner.fine_tune(10)
        seconds = time.perf_counter() - started
        scores, _ = learner.get_preds(dl=loaders.test_dl(test))
    predicted = [loaders.vocab[index] for index in scores.argmax(1)]
    accuracy = float((test["label"] == predicted).mean())
    print(json.dumps({"seconds": seconds, "accuracy": accuracy, "n": len(test)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
