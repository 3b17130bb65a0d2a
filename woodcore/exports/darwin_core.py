"""Specimens as Simple Darwin Core: one row for each piece of wood."""

import json
from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from woodcore.catalog.connection import Row
from woodcore.collection.headings import key_of
from woodcore.curation.records import pooled_fields
from woodcore.exports.selection import Selection
from woodcore.vocabulary import UNKNOWN_FAMILY

# A field with one of these names gets a column. The others go into dynamicProperties.
_TERMS = """occurrenceID institutionCode ownerInstitutionCode datasetName license rightsHolder
    recordNumber recordedBy otherCatalogNumbers occurrenceRemarks associatedOccurrences
    associatedReferences associatedSequences disposition preparations basisOfRecord fieldNumber
    eventDate verbatimEventDate year month day habitat fieldNotes continent country countryCode
    stateProvince county municipality island locality verbatimLocality minimumElevationInMeters
    maximumElevationInMeters verbatimElevation decimalLatitude decimalLongitude geodeticDatum
    coordinateUncertaintyInMeters identifiedBy dateIdentified identificationRemarks typeStatus
    kingdom phylum class order scientificNameAuthorship vernacularName taxonRemarks"""
_TERM_OF = {key_of(term): term for term in _TERMS.split()}


def as_darwin_core(selection: Selection) -> pd.DataFrame:
    specimens = defaultdict(list)
    for image in selection.images:
        specimens[image["specimen"]].append(image)
    return pd.DataFrame([_occurrence(selection, own) for own in specimens.values()], dtype="str")


def _occurrence(selection: Selection, images: Sequence[Row]) -> Row:
    first, values = images[0], pooled_fields(selection.fields[image["hash"]] for image in images)
    fields = {name: " | ".join(own) for name, own in values.items()}
    terms = {
        _TERM_OF[key]: fields.pop(name) for name in values if (key := key_of(name)) in _TERM_OF
    }
    return {
        "occurrenceID": first["specimen"],
        "basisOfRecord": "PreservedSpecimen",
        "collectionCode": first["owner"],
        "catalogNumber": first["number"],
        "preparations": "wood",
        "family": None if first["family"] == UNKNOWN_FAMILY else first["family"],
        **_name(first),
        "verbatimIdentification": first["written_name"],
        "associatedMedia": " | ".join(dict.fromkeys(image["file"] for image in images)),
        "dynamicProperties": json.dumps(fields, ensure_ascii=False) if fields else None,
    } | terms


def _name(image: Row) -> Row:
    """Darwin Core keeps 'sp.' and 'cf.' out of the scientific name."""
    name, genus = image["taxon"], image["genus"]
    parts = ("scientificName", "genus", "specificEpithet", "infraspecificEpithet", "taxonRank")
    said: Row = dict.fromkeys((*parts, "identificationQualifier", "vernacularName"))
    if not genus:
        if name == f"{image['family']} sp.":
            return said | {"scientificName": image["family"], "taxonRank": "family"}
        return said | {"vernacularName": name}
    said["genus"], words = genus, name.split()[1:]
    if image["genus_only"]:
        qualifier = None if words == ["sp."] else " ".join(words)
        return said | {
            "scientificName": genus,
            "taxonRank": "genus",
            "identificationQualifier": qualifier,
        }
    said |= {"scientificName": name, "taxonRank": "species"}
    if rank := {"var.": "variety", "subsp.": "subspecies"}.get("".join(words[1:2])):
        said |= {"infraspecificEpithet": words[-1], "taxonRank": rank}
    return said if "×" in words else said | {"specificEpithet": words[0]}
