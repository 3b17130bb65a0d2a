"""All that stands beside one reviewed image: the rival wood, references and profiles."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from woodcore.catalog import images
from woodcore.catalog.connection import Row, connect
from woodcore.curation.features import NOT_ASSESSED, features, read_profile
from woodcore.curation.marking import ARCHETYPES_SHOWN, archetypes_of_classes
from woodcore.learning.manifest import ManifestRow
from woodcore.learning.originals import Original
from woodcore.learning.ranks import summed
from woodcore.progress import Progress, silent
from woodcore.review.cases import Case
from woodcore.review.witness import Witness
from woodcore.wording import chance
from woodcore.workspace import Workspace

_SHOWN = ("hash", "stored", "file", "width", "height", "um_per_px", "accession")


def compare(
    witness: Witness, image: Original, case: Case, rank: str, progress: Progress = silent
) -> dict[str, Any]:
    workspace, folder = witness.workspace, witness.run.folder
    opinion, learnt = witness.opinion(image, progress), folder.learnt_rows
    names, totals = summed(np.array(opinion.probabilities), folder.settings.classes, rank)
    chances = dict(zip(names, totals.tolist(), strict=True))
    others = sorted(chances.keys() - {case.label}, key=lambda name: (-chances[name], name))
    rival = case.rival if case.rival not in (None, case.label) else next(iter(others), None)
    nearest = [learnt[place] for place in opinion.nearest]
    archetypes = archetypes_of_classes(workspace, folder.manifest, rank)

    def side(name: str | None) -> dict[str, Any]:
        marked = [own for own in archetypes.get(name or "", []) if own["hash"] != image.hash]
        similar = (row for row in nearest if row.name_at(rank) == name)
        return {
            "name": name,
            "chance": chance(chances[name]) if name in chances else None,
            "leads": name == max(chances, key=chances.__getitem__),
            "archetypes": bool(marked),
            "references": [_shown(own, own["taxon"]) for own in marked[:ARCHETYPES_SHOWN]]
            or _one_of_each_specimen(workspace, similar),
        }

    def taxa(name: str | None) -> set[str]:
        own = {row.taxon for row in folder.manifest if row.name_at(rank) == name}
        return own or set(filter(None, [name]))

    return {
        "rival": side(rival),
        "label": side(case.label),
        "nearest": _one_of_each_specimen(workspace, nearest),
        "learnt": any(row.hash == image.hash for row in learnt),
        "profiles": profile_differences(workspace, taxa(rival), taxa(case.label)),
    }


def profile_differences(workspace: Workspace, *sides: set[str]) -> list[dict[str, Any]]:
    """Each feature assessed on either side, those that tell the two apart first.

    A side with several taxa, such as a genus, is variable where they disagree.
    """
    states = [_joint_profile(workspace, taxa) for taxa in sides]
    lines = [
        {
            "feature": feature.title,
            "iawa": feature.iawa,
            "help": feature.help,
            "states": (own := [side.get(key, NOT_ASSESSED) for side in states]),
            "separates": set(own) == {"present", "absent"},
            "differs": len(set(own) - {NOT_ASSESSED}) > 1,
        }
        for key, feature in features().items()
        if any(key in side for side in states)
    ]
    return sorted(lines, key=lambda line: (not line["separates"], not line["differs"]))


def _joint_profile(workspace: Workspace, taxa: set[str]) -> dict[str, str]:
    joint: dict[str, str] = {}
    for line in (line for taxon in taxa for line in read_profile(workspace, taxon)):
        if line.state:
            agreed = joint.get(line.feature.key, line.state) == line.state
            joint[line.feature.key] = line.state if agreed else "variable"
    return joint


def _one_of_each_specimen(workspace: Workspace, rows: Iterable[ManifestRow]) -> list[Row]:
    """Under the names that the model learnt."""
    chosen: dict[str, ManifestRow] = {}
    for row in rows:
        chosen.setdefault(row.specimen, row)
        if len(chosen) == ARCHETYPES_SHOWN:
            break
    with connect(workspace) as catalog:
        found = images.with_hashes(catalog, [row.hash for row in chosen.values()])
    by_hash = {image["hash"]: image for image in found}
    return [_shown(by_hash[row.hash], row.taxon) for row in chosen.values() if row.hash in by_hash]


def _shown(image: Row, taxon: str) -> Row:
    return {key: image[key] for key in _SHOWN} | {"taxon": taxon}
