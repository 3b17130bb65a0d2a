import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from PIL import Image

from tests.support import speckle, wood, write_files
from woodcore.field.exporting import export_model
from woodcore.jobs.launching import train_now
from woodcore.learning.prediction import Predictor

# With -S there is no site-packages, so only the three libraries that the card names can be found.
ALONE = "import sys, runpy; sys.path[:0] = ['.', 'libraries']; runpy.run_path('identify.py')"


def by_the_card(folder, file):
    """Written from the model card and model.json, with none of Woodcore's code."""
    described = json.loads((folder / "model.json").read_text())
    frame, rule = described["preprocessing"]["framing"], described["rule"]
    image, step = Image.open(file).convert("RGB"), frame["multiple"]
    scale = max(frame["width"] / image.width, frame["height"] / image.height)
    image = image.resize([round(side * scale / step) * step for side in image.size], Image.BICUBIC)
    views = np.asarray(image, np.float32).transpose(2, 0, 1)[None] / 255
    session = onnxruntime.InferenceSession(folder / "model.onnx")
    logs, distances, likeness, (burnt, light, sharp) = session.run(None, {"views": views})
    limits, best, classes = rule["limits"], logs.argmax(), described["classes"]
    clear = light >= limits["least_brightness"] and sharp >= limits["least_sharpness"]
    for rank in ("species", "genus") if clear and burnt <= limits["most_burnt"] else ():
        bar, name = limits[rank], classes[best][rank]
        sure = np.exp(logs[[own[rank] == name for own in classes]]).sum() >= rule["sure_from"]
        if sure and likeness >= bar["least_likeness"] and distances[best] <= bar["most_distance"]:
            return name if rank == "species" or name != classes[best]["species"] else None
    return None


def test_onnxruntime_alone_gives_woodcore_s_answers(trained, drawn, woodcore, tmp_path):
    exported = woodcore("export", "model", "--out", tmp_path / "model.zip")
    zipfile.ZipFile(tmp_path / "model.zip").extractall(folder := tmp_path / "field")
    others = {"noise.png": speckle("a"), "wide.png": wood((512, 400)), "tall.png": wood((300, 512))}
    files = [*write_files(tmp_path / "new", others).iterdir(), *sorted(drawn[0].glob("*1-0.jpg"))]
    expected = [own["answer"] for own in woodcore("identify", *files)]
    assert None in expected and len(set(expected)) > 3
    assert [by_the_card(folder, file) for file in files] == expected

    (folder / "libraries").mkdir()
    for library in (np, onnxruntime, sys.modules["PIL"]):
        place = Path(library.__path__[0])
        (folder / "libraries" / place.name).symlink_to(place)
    command = [sys.executable, "-I", "-S", "-c", ALONE, *files]
    lines = subprocess.check_output(command, cwd=folder).splitlines()
    assert [json.loads(line)["answer"] for line in lines] == expected

    assert exported["tried"] == 10 and exported["agreed"] >= 9  # one may lie right at a bar
    card = (folder / "model-card.html").read_text()
    assert all(part in card for part in ("apache-2.0", "Wrong name", "one source", " MB"))
    assert sys.prefix.encode() not in (folder / "model.onnx").read_bytes()


@pytest.mark.parametrize(
    ("recipe", "options"),
    [
        ("vgg16-max", {}),
        ("swin", {}),
        ("beit", {}),
        ("finetune", {}),
        ("quick", {"backbone": "resnet18.a1_in1k", "weights": None}),
    ],
)
def test_each_kind_of_network_exports(imported, small, recipe, options):
    run, stream = train_now(imported, small(recipe, **options)), io.BytesIO()
    export_model(imported, run, stream)
    session = onnxruntime.InferenceSession(zipfile.ZipFile(stream).read("model.onnx"))
    predictor, picture = Predictor(run.folder), wood((512, 300))
    views = predictor.model.features.prepare(picture).contiguous().numpy()
    logs, _, likeness, clarity = session.run(None, {"views": views})
    own = predictor(picture).evidence
    # Woodcore may run at half precision.
    assert np.exp(logs) == pytest.approx(own.probabilities, abs=0.05)
    assert [likeness, *clarity] == pytest.approx([own.likeness, *own.clarity], abs=0.05)
