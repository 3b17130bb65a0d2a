"""Finding planted wrong labels: Woodcore's audit beside cleanlab, on the same features.

    python benchmarks/wrong_labels.py FOLDER

FOLDER has one folder for each species. For each seed, 5% of the labels are changed, to a congener
where there is one. It needs `pip install cleanlab`.
"""

import json
import random
import sys
import tempfile
import time
from collections import defaultdict
from typing import Any

import numpy as np
from cleanlab.rank import get_label_quality_scores
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import StandardScaler

from woodcore.audit.judging import quick_features
from woodcore.audit.opinions import held_out_scores
from woodcore.audit.running import run_audit
from woodcore.collection.browsing import list_images
from woodcore.collection.examining import examine_source
from woodcore.collection.importing import save_import
from woodcore.collection.names import Taxon
from woodcore.collection.planning import plan_import
from woodcore.collection.sources import open_path
from woodcore.curation.deciding import deciding, undo
from woodcore.curation.determinations import determine
from woodcore.progress import silent
from woodcore.workspace import Workspace

SEEDS = range(5)
CHANGED_SHARE = 0.05
FIRST = 70


def plant(workspace: Workspace, seed: int) -> tuple[set[str], str]:
    """The images whose label was changed, and the decision that changed them."""
    images, chance = list_images(workspace), random.Random(seed)
    taxa = sorted({Taxon(i["taxon"], i["genus"], i["genus_only"]) for i in images})
    chosen = chance.sample(images, round(CHANGED_SHARE * len(images)))
    with deciding(workspace) as draft:
        for image in chosen:
            others = [taxon for taxon in taxa if taxon.name != image["taxon"]]
            congeners = [taxon for taxon in others if taxon.genus == image["genus"]]
            determine(draft, image["specimen"], chance.choice(congeners or others))
    return {image["hash"] for image in chosen}, draft.decision


def rankings(workspace: Workspace) -> dict[str, list[str]]:
    findings = run_audit(workspace).findings
    ranked = {"woodcore": [own.images[0] for own in findings if own.check == "labels"]}
    images = list_images(workspace)
    features = quick_features(workspace, images, silent)
    names, labels = np.unique([image["taxon"] for image in images], return_inverse=True)
    standard = StandardScaler().fit_transform(features.numpy())
    ours, _ = held_out_scores(images, features, [True] * len(images), names.tolist(), silent)
    classifiers = {
        "logistic regression": cross_val_predict(
            LogisticRegression(max_iter=400), standard, labels, cv=5, method="predict_proba"
        ),
        "Woodcore's head": ours.softmax(1).numpy(),
    }
    for classifier, chances in classifiers.items():
        for method in ("self_confidence", "normalized_margin"):
            order = np.argsort(get_label_quality_scores(labels, chances, method=method))
            ranked[f"cleanlab, {classifier}, {method}"] = [images[i]["hash"] for i in order]
    return ranked


def main(folder: str) -> None:
    found: dict[str, Any] = defaultdict(list)
    with tempfile.TemporaryDirectory() as place:
        workspace = Workspace.locate(place)
        save_import(workspace, plan_import(workspace, examine_source(open_path(folder))))
        for name in ("first audit, seconds", "next audit, seconds"):
            started = time.perf_counter()
            run_audit(workspace)
            found[name] = time.perf_counter() - started
        for seed in SEEDS:
            planted, decision = plant(workspace, seed)
            found["planted"].append(len(planted))
            for name, ranked in rankings(workspace).items():
                found[name].append(len(planted.intersection(ranked[:FIRST])))
            undo(workspace, decision)
    print(json.dumps(found))


if __name__ == "__main__":
    main(sys.argv[1])
