"""Running every check over the collection."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import compress
from pathlib import Path

import torch

from woodcore.audit import measures
from woodcore.audit.duplicates import duplicates, linked_pairs
from woodcore.audit.findings import Audit, Finding, Opinion, save_audit
from woodcore.audit.groups import probable_specimens
from woodcore.audit.labels import doubtful_labels, outliers, typical_images
from woodcore.audit.opinions import Neighbourhood, form_opinions
from woodcore.audit.quality import poor_images
from woodcore.audit.reviewing import basis_of, is_audited
from woodcore.catalog import images
from woodcore.catalog.connection import Row, connect
from woodcore.errors import WoodcoreError
from woodcore.learning.devices import Device
from woodcore.learning.features import Extractor, cached_features, cached_rows
from woodcore.learning.networks import build_features
from woodcore.learning.originals import Original, fault_of
from woodcore.learning.recipes import QUICK
from woodcore.learning.references import References
from woodcore.learning.weights import download
from woodcore.progress import Progress, in_parallel, silent
from woodcore.wording import counted, listed
from woodcore.workspace import Workspace


def run_audit(workspace: Workspace, progress: Progress = silent) -> Audit:
    """It shares the quick recipe's cache, so after a run it describes only new images."""
    workspace.require("annotate")
    with connect(workspace) as catalog:
        collection, copies = images.find(catalog), images.copies(catalog)
    audited = [image for image in collection if is_audited(image)]
    intact = in_parallel(
        partial(_is_usable, workspace), audited, "Checking the originals", progress
    )
    lost = [image["file"] for image, own in zip(audited, intact, strict=True) if not own]
    audited = list(compress(audited, intact))
    if not audited:
        raise WoodcoreError("The collection has no images to audit. Import some first.")
    features, originals = quick_features(workspace, audited, progress), _originals(audited)
    cache, stage = _measures_cache(workspace), "Measuring the images"
    table = cached_rows(
        measures.measure, measures.SIZE, originals, workspace.images, cache, stage, progress
    )
    measured = measures.Measures.in_table(table.numpy())

    findings = list(poor_images(audited, measured.quality))
    opinions: dict[str, Opinion] = {}
    views = defaultdict(list)
    for index, image in enumerate(audited):
        views[image["kind"], image["plane"]].append(index)
    for own in views.values():
        opinions |= _judge([audited[i] for i in own], features[own], findings, progress)
    pairs = linked_pairs(
        measured.sketches, measured.landmarks, _similar(audited, opinions), progress
    )
    findings += duplicates(audited, pairs, copies)
    findings += probable_specimens(audited, pairs)

    findings.sort(key=lambda finding: -finding.score)
    audit = Audit(basis_of(collection), findings, opinions, _notes(audited, opinions, lost))
    save_audit(workspace, audit)
    return audit


def _measures_cache(workspace: Workspace) -> Path:
    return workspace.cache / f"measures-{measures.VERSION}"


def _is_usable(workspace: Workspace, image: Row) -> bool:
    """One that has been measured will not be read again, so it need only be there."""
    original = workspace.images / image["stored"]
    if (_measures_cache(workspace) / f"{image['hash']}.f32").exists():
        return original.exists()
    return fault_of(original) is None


def quick_features(workspace: Workspace, own: Sequence[Row], progress: Progress) -> torch.Tensor:
    progress("Loading the ready-trained network", 0, 1)
    network = build_features(QUICK, download(QUICK.weights.backbone))
    extract = Extractor(network, QUICK, Device.named("cpu"))
    return cached_features(extract, _originals(own), workspace.images, workspace.cache, progress)


def _originals(own: Sequence[Row]) -> list[Original]:
    return list(map(Original.of, own))


def _judge(
    own: Sequence[Row], features: torch.Tensor, findings: list[Finding], progress: Progress
) -> dict[str, Opinion]:
    """Images of one kind and plane. Adds to `findings`."""
    near = Neighbourhood.of(References.of(features).directions, progress)
    opinions = form_opinions(own, features, near, progress)
    findings += [*doubtful_labels(own, opinions, near), *outliers(own, near)]
    faulted = {i for finding in findings for i in finding.images}
    findings += typical_images(own, near, faulted)
    return {image["hash"]: opinion for image, opinion in zip(own, opinions, strict=True)}


def _similar(audited: Sequence[Row], opinions: dict[str, Opinion]) -> list[tuple[int, int]]:
    place = {image["hash"]: index for index, image in enumerate(audited)}
    pairs = (
        (place[image], place[other]) for image in opinions for other in opinions[image].neighbours
    )
    return sorted({(min(pair), max(pair)) for pair in pairs})


def _notes(audited: Sequence[Row], opinions: dict[str, Opinion], lost: Sequence[str]) -> list[str]:
    notes = []
    checked = {image["taxon"] for image in audited if opinions[image["hash"]].doubt is not None}
    if unchecked := sorted({image["taxon"] for image in audited} - checked - {None}):
        notes.append(
            f"Labels not checked, for want of a second specimen or wood: {listed(unchecked)}."
        )
    if unnumbered := sum(image["provisional"] for image in audited):
        notes.append(
            f"The specimen is unknown for {counted(unnumbered, 'image')}. Pictures of one wrongly "
            "named block will vouch for each other."
        )
    if lost:
        notes.append(f"Missing or damaged, so import them again: {listed(lost)}.")
    return notes
