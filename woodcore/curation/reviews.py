"""An anatomist's finding on why a run and an image's label disagree."""

from woodcore.catalog import decisions
from woodcore.catalog.connection import Connection, Row
from woodcore.curation.deciding import Draft
from woodcore.curation.flags import MISIDENTIFICATION, open_flag
from woodcore.errors import WoodcoreError
from woodcore.vocabulary import CAUSES


def record_finding(draft: Draft, image: Row, run: str, cause: str | None, taxon: str) -> None:
    """`taxon` is the label that was reviewed. Without a cause, this takes the finding back.

    A wrong label flags the specimen, unless it has had another name since. Another finding
    withdraws that flag.
    """
    if cause not in (*CAUSES, None):
        raise WoodcoreError(f"A finding is one of: {', '.join(CAUSES)}.")
    specimen, key = image["specimen"], f"{run} {image['hash']}"
    draft.say("review", image["hash"], cause, run)
    said = CAUSES[cause].lower() if cause else "no finding"
    draft.summary = f"Reviewed {image['file']} in {run}: {said}."
    flag = decisions.present(draft.catalog, "flag", [specimen])[specimen].get(key)
    if cause == "label" and image["taxon"] == taxon:
        text = f"The label was found wrong on {image['file']}, in a review of {run}."
        draft.say("flag", specimen, open_flag(MISIDENTIFICATION, text), key)
    elif cause != "label" and flag and flag["state"] == "open":
        draft.say("flag", specimen, flag | {"state": "withdrawn"}, key)


def findings_of(catalog: Connection, run: str) -> dict[str, str]:
    """The cause, by image."""
    every = decisions.present(catalog, "review")
    return {image: own[run] for image, own in every.items() if run in own}
