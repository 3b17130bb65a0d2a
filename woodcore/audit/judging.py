"""The part of the audit that needs the network. It shares the quick recipe's cache."""

from collections import defaultdict
from collections.abc import Sequence

import torch

from woodcore.audit.findings import Finding, Opinion
from woodcore.audit.labels import doubtful_labels, outliers, typical_images
from woodcore.audit.opinions import Neighbourhood, form_opinions
from woodcore.catalog.connection import Row
from woodcore.learning.devices import Device
from woodcore.learning.features import Extractor, cached_features
from woodcore.learning.networks import build_features
from woodcore.learning.originals import Original
from woodcore.learning.recipes import QUICK
from woodcore.learning.references import References
from woodcore.learning.weights import download
from woodcore.progress import Progress
from woodcore.workspace import Workspace


def judge(
    workspace: Workspace, images: Sequence[Row], findings: list[Finding], progress: Progress
) -> dict[str, Opinion]:
    """Each kind and plane by itself. Adds to `findings`, which are those of poor images."""
    poor = {image for finding in findings for image in finding.images}
    views, opinions = defaultdict(list), {}
    for image in images:
        views[image["kind"], image["plane"]].append(image)
    for own in views.values():
        features = quick_features(workspace, own, progress)
        formed = form_opinions(own, features, progress)
        near = Neighbourhood.of(References.out_of(features).directions, progress)
        for image, opinion, places in zip(own, formed, near.nearest.tolist(), strict=True):
            opinion.neighbours.extend(own[place]["hash"] for place in places)
            opinions[image["hash"]] = opinion
        findings += [*doubtful_labels(own, formed, near, poor), *outliers(own, near)]
        findings += typical_images(own, near, {i for finding in findings for i in finding.images})
    return opinions


def quick_features(workspace: Workspace, images: Sequence[Row], progress: Progress) -> torch.Tensor:
    progress("Loading the ready-trained network", 0, 1)
    network = build_features(QUICK, download(QUICK.weights.backbone))
    extract, originals = Extractor(network, QUICK, Device.named("cpu")), map(Original.of, images)
    return cached_features(extract, list(originals), workspace.images, workspace.cache, progress)
