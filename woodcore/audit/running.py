"""Running every check over the collection."""

from collections.abc import Sequence
from functools import partial
from itertools import compress

import numpy as np

from woodcore.audit.duplicates import copied_pairs, duplicates, same_spots
from woodcore.audit.findings import Audit, Opinion, save_audit
from woodcore.audit.groups import probable_specimens
from woodcore.audit.measures import is_measured, landmarks_of, qualities_and_sketches
from woodcore.audit.quality import poor_images
from woodcore.audit.reviewing import is_audited
from woodcore.catalog import images
from woodcore.catalog.connection import Row, connect
from woodcore.errors import WoodcoreError
from woodcore.learning.originals import fault_of
from woodcore.loading import loading_library
from woodcore.progress import Progress, in_parallel, silent
from woodcore.wording import counted, listed
from woodcore.workspace import Workspace

_PIXELS_ONLY = (
    "Only copies, blur and exposure were checked. The whole audit also doubts labels and finds "
    "other shots of one spot, and its findings can be accepted."
)


def run_audit(
    workspace: Workspace, progress: Progress = silent, *, pixels_only: bool = False
) -> Audit:
    """With `pixels_only` it needs no network, and leaves the last whole audit in place."""
    workspace.require("annotate")
    with connect(workspace) as catalog:
        collection, copies = images.find(catalog), images.copies(catalog)
        basis = images.fingerprint(catalog)
    audited = [image for image in collection if is_audited(image)]
    intact = in_parallel(
        partial(_is_usable, workspace), audited, "Checking the originals", progress
    )
    lost = [image["file"] for image, own in zip(audited, intact, strict=True) if not own]
    audited = list(compress(audited, intact))
    if not audited:
        raise WoodcoreError("The collection has no images to audit. Import some first.")
    qualities, sketches = qualities_and_sketches(workspace, audited, progress)
    findings, pairs = list(poor_images(audited, qualities)), copied_pairs(sketches, progress)
    opinions, notes = {}, [_PIXELS_ONLY]
    if not pixels_only:
        with loading_library:
            from woodcore.audit.judging import judge

        opinions = judge(workspace, audited, findings, progress)
        landmarks, similar = landmarks_of(workspace, audited, progress), _similar(audited, opinions)
        pairs = np.concatenate([pairs, same_spots(landmarks, similar, progress)])
        findings += probable_specimens(audited, pairs)
        notes = _notes(audited, opinions)
    findings += duplicates(audited, pairs, copies)
    findings.sort(key=lambda finding: -finding.score)
    notes += [f"Missing or damaged, so import them again: {listed(lost)}."] if lost else []
    audit = Audit(basis, findings, opinions, notes)
    if not pixels_only:
        save_audit(workspace, audit)
    return audit


def _is_usable(workspace: Workspace, image: Row) -> bool:
    """One that has been measured will not be read again, so it need only be there."""
    original = workspace.images / image["stored"]
    return original.exists() if is_measured(workspace, image) else fault_of(original) is None


def _similar(audited: Sequence[Row], opinions: dict[str, Opinion]) -> list[tuple[int, int]]:
    place = {image["hash"]: index for index, image in enumerate(audited)}
    pairs = (
        (place[image], place[other]) for image in opinions for other in opinions[image].neighbours
    )
    return sorted({(min(pair), max(pair)) for pair in pairs})


def _notes(audited: Sequence[Row], opinions: dict[str, Opinion]) -> list[str]:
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
    return notes
