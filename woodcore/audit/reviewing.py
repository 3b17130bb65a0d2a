"""Which findings still wait for a person, and what accepting one does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from woodcore.audit.findings import CHECKS, Audit, Finding
from woodcore.catalog import decisions, images
from woodcore.catalog.connection import Row, connect
from woodcore.curation.deciding import Draft
from woodcore.curation.flags import MISIDENTIFICATION, open_flag
from woodcore.curation.marking import mark_images
from woodcore.curation.regrouping import unite
from woodcore.errors import WoodcoreError
from woodcore.wording import counted
from woodcore.workspace import Workspace

_MARK_FOR = {
    "blur": "exclude",
    "exposure": "exclude",
    "outliers": "atypical",
    "archetypes": "archetype",
}
ACCEPTING = {
    "labels": "Accepting flags the specimen, so it is not trained on until a curator decides.",
    "duplicates": "Accepting keeps the first image and excludes the others. If their names differ, "
    "it flags them all instead.",
    "groups": "Accepting makes them one specimen, which then lies on one side of the split. If "
    "they lay on several, it goes to training.",
    "blur": "Accepting excludes the image.",
    "exposure": "Accepting excludes the image.",
    "outliers": "Accepting marks the image as atypical.",
    "archetypes": "Accepting makes the image an archetype.",
}


@dataclass(frozen=True)
class Review:
    waiting: dict[str, list[Finding]]
    """For each check."""
    images: dict[str, Row]
    outdated: bool

    def as_json(self) -> dict[str, Any]:
        return {check: list(map(self._entry, own)) for check, own in self.waiting.items()}

    def _entry(self, finding: Finding) -> dict[str, Any]:
        first = self.images[finding.images[0]]
        return {
            "id": finding.id,
            "file": first["file"],
            "score": finding.score,
            "taxon": first["taxon"],
            "suggested": finding.suggested,
            "specimen": first["specimen"],
            "why": finding.why,
            "files": [self.images[image]["file"] for image in finding.images],
            "neighbours": [self.images[image]["file"] for image in finding.evidence],
        }


def is_audited(image: Row) -> bool:
    return not image["excluded"] and image["mark"] != "exclude"


def review(workspace: Workspace, audit: Audit) -> Review:
    with connect(workspace) as catalog:
        named = {image for own in audit.findings for image in (*own.images, *own.evidence)}
        collection = {image["hash"]: image for image in images.with_hashes(catalog, named)}
        outdated = images.fingerprint(catalog) != audit.basis
        verdicts = decisions.present(catalog, "finding")

    def waits(finding: Finding, image: Row) -> bool:
        verdict = verdicts[image["hash"]].get(finding.check)
        # A dismissal is for good. An accepted doubt may come back about a new name.
        renamed = finding.check == "labels" and verdict and verdict["taxon"] != image["taxon"]
        return not verdict or bool(renamed and verdict["accepted"])

    waiting: dict[str, list[Finding]] = {check: [] for check in CHECKS}
    for finding in audit.findings:
        if not collection.keys() >= {*finding.images, *finding.evidence}:
            continue
        own = [collection[image] for image in finding.images]
        unchanged = own[0]["taxon"] == finding.taxon and all(map(is_audited, own))
        done = own[0]["mark"] is not None and own[0]["mark"] == _MARK_FOR.get(finding.check)
        if finding.check == "groups":
            unchanged = _may_be_one(own)
            done = len({image["specimen"] for image in own}) == 1
        if unchanged and not done and any(waits(finding, image) for image in own):
            waiting[finding.check].append(finding)
    return Review(waiting, collection, outdated)


def dismiss(draft: Draft, finding: Finding) -> None:
    _settle(
        draft,
        finding,
        list(images.still_held(draft.catalog, finding.images).values()),
        accepted=False,
    )


def accept_groups(draft: Draft, findings: Sequence[Finding]) -> None:
    """Any number of them, as one decision."""
    found = images.still_held(
        draft.catalog, [image for finding in findings for image in finding.images]
    )
    groups = [[found[image] for image in finding.images] for finding in findings]
    if not all(map(_may_be_one, groups)):
        raise WoodcoreError("Some of these images have been renamed or numbered since. Look again.")
    unite(draft, [{image["specimen"] for image in own} for own in groups])
    draft.summary = (
        f"Made {counted(len(groups), 'specimen')} of {counted(len(found), 'image')} without "
        "a number, as the audit offered."
    )


def accept(draft: Draft, finding: Finding) -> None:
    if finding.check == "groups":
        accept_groups(draft, [finding])
        return
    own = list(images.still_held(draft.catalog, finding.images).values())
    if finding.check in _MARK_FOR:
        mark_images(draft, own, _MARK_FOR[finding.check])
    elif finding.check == "labels" or len({image["taxon"] for image in own} - {None}) > 1:
        for specimen in {image["specimen"] for image in own}:
            draft.say("flag", specimen, open_flag(MISIDENTIFICATION, finding.why), finding.id)
    elif own[1:]:
        mark_images(draft, own[1:], "exclude")
    _settle(draft, finding, own, accepted=True)


def _may_be_one(own: Sequence[Row]) -> bool:
    return len({image["taxon"] for image in own}) == 1 and all(i["provisional"] for i in own)


def _settle(draft: Draft, finding: Finding, own: Sequence[Row], *, accepted: bool) -> None:
    for image in own:
        verdict = {"accepted": accepted, "taxon": image["taxon"]}
        draft.say("finding", image["hash"], verdict, finding.check)
    act = "Accepted" if accepted else "Dismissed"
    draft.summary = f"{act} the audit's finding on {own[0]['file']}: {finding.why}"
