"""All that stands beside one reviewed image: the rival wood, references and profiles."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np

from woodcore.catalog import images
from woodcore.catalog.connection import Row, connect
from woodcore.curation.features import NOT_ASSESSED, ProfileLine, features, profiles_in
from woodcore.curation.marking import ARCHETYPES_SHOWN, archetypes_of_classes
from woodcore.learning.manifest import ManifestRow, one_per_specimen
from woodcore.learning.originals import Original
from woodcore.learning.ranks import summed
from woodcore.progress import Progress, silent
from woodcore.review.cases import Case
from woodcore.review.witness import Witness
from woodcore.wording import chance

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
    sides, nearest = (rival, case.label), [learnt[place] for place in opinion.nearest]
    of_sides = ([row for row in nearest if row.name_at(rank) == name] for name in sides)
    overall, *similar = (one_per_specimen(rows, ARCHETYPES_SHOWN) for rows in (nearest, *of_sides))
    taxa = [{row.taxon for row in folder.manifest if row.name_at(rank) == name} for name in sides]
    taxa = [own or {name or ""} for own, name in zip(taxa, sides, strict=True)]
    archetypes = archetypes_of_classes(workspace, folder.manifest, rank)
    with connect(workspace) as catalog:
        wanted = (row.hash for row in chain(overall, *similar))
        found = {own["hash"]: own for own in images.with_hashes(catalog, wanted)}
        profiles = profiles_in(catalog, taxa[0] | taxa[1])

    def as_learnt(rows: Iterable[ManifestRow]) -> list[Row]:
        return [_shown(found[row.hash], row.taxon) for row in rows if row.hash in found]

    def side(name: str | None, rows: list[ManifestRow]) -> dict[str, Any]:
        marked = [own for own in archetypes.get(name or "", []) if own["hash"] != image.hash]
        shown = [_shown(own, own["taxon"]) for own in marked[:ARCHETYPES_SHOWN]]
        return {
            "name": name,
            "chance": chance(chances[name]) if name in chances else None,
            "leads": name == max(chances, key=chances.__getitem__),
            "archetypes": bool(marked),
            "references": shown or as_learnt(rows),
        }

    return {
        "rival": side(rival, similar[0]),
        "label": side(case.label, similar[1]),
        "nearest": as_learnt(overall),
        "learnt": any(row.hash == image.hash for row in learnt),
        "profiles": _differences([_joint(map(profiles.__getitem__, own)) for own in taxa]),
    }


def _differences(states: list[dict[str, str]]) -> list[dict[str, Any]]:
    """Each feature assessed on either side, those that tell the two apart first."""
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


def _joint(profiles: Iterable[list[ProfileLine]]) -> dict[str, str]:
    """A side with several taxa, such as a genus, is variable where they disagree."""
    joint: dict[str, str] = {}
    for line in chain(*profiles):
        if line.state:
            agreed = joint.get(line.feature.key, line.state) == line.state
            joint[line.feature.key] = line.state if agreed else "variable"
    return joint


def _shown(image: Row, taxon: str) -> Row:
    return {key: image[key] for key in _SHOWN} | {"taxon": taxon}
