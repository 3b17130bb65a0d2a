"""Saying what a specimen is: confirming it, re-determining it or excluding it."""

from dataclasses import asdict

from woodcore.catalog import images
from woodcore.catalog.connection import Row
from woodcore.collection.names import Taxon, tidy
from woodcore.curation.deciding import Draft
from woodcore.curation.flags import close_flags
from woodcore.curation.records import specimen_title, summary_of
from woodcore.curation.taxa import accepted_taxon
from woodcore.errors import WoodcoreError


def redetermine(draft: Draft, specimen: str, name: str, by: str, basis: str) -> None:
    summary, taxon = summary_of(draft.catalog, specimen), accepted_taxon(draft.catalog, name)
    grounds = _grounds(by, basis)
    determine(draft, specimen, taxon)
    same = taxon.name == summary["taxon"]
    close_flags(draft, specimen, "confirmed" if same else "re-determined")
    change = (
        f"Confirmed {specimen_title(summary)} as"
        if same
        else (f"Re-determined {specimen_title(summary)} from {summary['taxon'] or 'no name'} to")
    )
    draft.summary = f"{change} {taxon.name}, {grounds}"


def confirm(draft: Draft, specimen: str, name: str | None, by: str, basis: str) -> None:
    """`name` is the one that the person saw, which may no longer be the specimen's."""
    if not name:
        raise WoodcoreError("This specimen has no name to confirm. Determine it instead.")
    redetermine(draft, specimen, name, by, basis)


def name_unnamed(draft: Draft, specimen: str, name: str) -> None:
    taxon = accepted_taxon(draft.catalog, name)
    determine(draft, specimen, taxon)
    draft.summary = f"Named {specimen_title(summary_of(draft.catalog, specimen))} {taxon.name}."


def exclude(draft: Draft, specimen: str, why: str) -> None:
    draft.say("excluded", specimen, True)
    close_flags(draft, specimen, "excluded")
    title = specimen_title(summary_of(draft.catalog, specimen))
    draft.summary = f"Excluded {title} from training. {tidy(why)}".strip()


def readmit(draft: Draft, specimen: str) -> None:
    draft.say("excluded", specimen, None)
    draft.summary = f"Let {specimen_title(summary_of(draft.catalog, specimen))} back into training."


def determine(draft: Draft, specimen: str, taxon: Taxon) -> None:
    """It also settles any quarrel between the imports of its images."""
    draft.say("determination", specimen, asdict(taxon))
    for image in images.find(draft.catalog, {"specimen": specimen}):
        file_under(draft, image, specimen)


def file_under(draft: Draft, image: Row, specimen: str) -> None:
    filing = {"specimen": specimen, "file": image["file"], "written_name": image["written_name"]}
    draft.say("filing", image["hash"], filing)


def settle_dispute(draft: Draft, filing: Row) -> None:
    """Keep this filing of an image, and set its rivals aside."""
    file_under(draft, filing, filing["specimen"])
    draft.summary = f"Kept the name {filing['taxon']} for {filing['file']}."


def _grounds(by: str, basis: str) -> str:
    if not tidy(by) or not tidy(basis):
        raise WoodcoreError("Say who made the determination, and on what basis.")
    return f"by {tidy(by)}. Basis: {tidy(basis).rstrip('.')}."
