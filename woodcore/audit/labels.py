"""The checks that rest on the network's features: labels, outliers and archetypes."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from statistics import mean

import torch
from scipy.special import expit

from woodcore.audit.findings import Finding, Opinion
from woodcore.audit.opinions import Neighbourhood
from woodcore.catalog.connection import Row
from woodcore.wording import chance

_EVIDENCE = 3
_ARCHETYPES = 3
_FEWEST_FOR_OUTLIERS = 20
_OUTLYING_FROM = 3.0
"""Robust standard deviations."""


def doubtful_labels(
    images: Sequence[Row], opinions: Sequence[Opinion], near: Neighbourhood, poor: Container[str]
) -> Iterator[Finding]:
    """Images that another name fits better. A whole specimen of them is one finding."""
    of_taxon = _indices_by(images, "taxon")
    doubts = [opinion.doubt or 0 for opinion in opinions]
    for own in _indices_by(images, "specimen").values():
        against = sorted((i for i in own if doubts[i] > 0), key=lambda i: -doubts[i])
        for group in [against] if len(against) == len(own) else [[i] for i in against]:
            first = images[group[0]]
            suggested = Counter(opinions[i].suggested for i in group).most_common(1)[0][0]
            score = float(expit(mean(doubts[i] for i in group)))
            if len(group) > 1:
                why = (
                    f"All {len(group)} images of this {first['taxon']} look more like {suggested}."
                )
            else:
                sure = chance(opinions[group[0]].probability)
                why = f"This {first['taxon']} looks more like {suggested} ({sure})."
            rivals = of_taxon[suggested]
            likeness = near.directions[rivals] @ near.directions[group].mean(0)
            nearest = likeness.topk(min(_EVIDENCE, len(rivals))).indices.tolist()
            evidence = [images[rivals[i]]["hash"] for i in nearest]
            hashes = [images[i]["hash"] for i in group]
            if all(image in poor for image in hashes):
                why += " Blur or poor exposure may be the cause, rather than the name."
            yield Finding("labels", hashes, first["taxon"], score, why, suggested, evidence)


def outliers(images: Sequence[Row], near: Neighbourhood) -> Iterator[Finding]:
    if len(images) < _FEWEST_FOR_OUTLIERS:
        return
    closeness = near.likeness[:, :3].mean(1)
    usual = closeness.median()
    spread = 1.4826 * (closeness - usual).abs().median().clamp_min(0.01)
    for index in torch.nonzero(usual - closeness > _OUTLYING_FROM * spread)[:, 0].tolist():
        image, nearest = images[index], near.nearest[index, :_EVIDENCE].tolist()
        yield Finding(
            "outliers",
            [image["hash"]],
            image["taxon"],
            float(1 - closeness[index].clamp_min(0)),
            "It is unlike every other image. Is it another face, camera or material?",
            evidence=[images[i]["hash"] for i in nearest],
        )


def typical_images(
    images: Sequence[Row], near: Neighbourhood, faulted: Container[str]
) -> Iterator[Finding]:
    """Nearest to the middle of the taxon, where each specimen counts once."""
    for taxon, every in _indices_by(images, "taxon").items():
        sound = [
            i
            for i in every
            if images[i]["hash"] not in faulted
            and images[i]["mark"] in (None, "good", "archetype")
            and not (images[i]["flagged"] or images[i]["disputed"])
        ]
        if not taxon or not sound:
            continue
        sizes = Counter(images[i]["specimen"] for i in sound)
        weights = torch.tensor([1 / sizes[images[i]["specimen"]] for i in sound])
        middle = torch.nn.functional.normalize(weights @ near.directions[sound], dim=0)
        likeness = (near.directions[sound] @ middle).clamp(0, 1).tolist()
        shown = {images[i]["specimen"] for i in sound if images[i]["mark"] == "archetype"}
        for score, index in sorted(zip(likeness, sound, strict=True), reverse=True):
            if len(shown) < _ARCHETYPES and images[index]["specimen"] not in shown:
                shown.add(images[index]["specimen"])
                why = f"It is among the most typical images of {taxon}."
                yield Finding("archetypes", [images[index]["hash"]], taxon, score, why)


def _indices_by(images: Sequence[Row], key: str) -> dict[str | None, list[int]]:
    groups = defaultdict(list)
    for index, image in enumerate(images):
        groups[image[key]].append(index)
    return groups
