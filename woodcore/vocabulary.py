"""The fixed terms that the catalog, runs, commands and pages agree on."""

from typing import NamedTuple

RANKS = ("species", "genus", "family")
RANK_PLURALS = {"species": "species", "genus": "genera", "family": "families"}
SPLITS = ("train", "validation", "test")
PLANES = ("transverse", "radial", "tangential")
KINDS = ("macroscopic", "microscopic")
FOLDER_ROLES = ("genus", "species", "specimen", "split", "plane", "ignored")
NAME_ROLES = ("species", "genus", "specimen", "collection", "plane")
COLUMN_ROLES = (
    *("field", "file", "species", "genus", "epithet", "infraspecific", "qualifier", "family"),
    *("specimen", "collection", "split", "source", "plane", "kind", "um_per_px", "ignored"),
)
FILTERS = ("family", "genus", "taxon", "specimen", "source", "plane", "split", "mark")
FIELD = "field:"
"""Before a field's name, among filters."""
RUN_FILTERS = (*FILTERS[:5], "mark")

MARKS = {
    "archetype": "Archetype",
    "good": "Good",
    "atypical": "Atypical anatomy",
    "artifact": "Artifact",
    "suspect": "Suspected misidentification",
    "exclude": "Exclude",
}
ARTIFACTS = (
    *("sanding scratches", "knife or saw marks", "dust-filled vessels", "crack", "burn", "stain"),
    *("glare", "blur", "ink", "other artifact"),
)
REGION_FEATURES = (
    *("vessels", "tyloses or deposits", "axial parenchyma", "rays", "growth ring boundary"),
    *("resin or gum canals", "earlywood–latewood transition"),
)
CAUSES = {
    "model": "The model is wrong",
    "label": "The label is wrong",
    "artifact": "An artifact misled it",
    "atypical": "The anatomy is atypical",
    "same": "The two look the same under a lens",
    "poor": "The image is poor",
}
ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1254": "Turkish",
    "cp1251": "Cyrillic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac_roman": "Old Macintosh",
}


class ExportKind(NamedTuple):
    title: str
    unit: str
    suffixes: tuple[str, ...] = (".csv", ".xlsx", ".parquet")


EXPORTS = {
    "images": ExportKind("Images in class folders, with a sheet", "image", (".zip",)),
    "labels": ExportKind("The sheet alone", "row"),
    "regions": ExportKind("Regions, as COCO", "region", (".json",)),
    "specimens": ExportKind("Specimens, as Darwin Core", "specimen"),
    "predictions": ExportKind("Predictions on test images", "prediction"),
    "reviews": ExportKind("Reviews", "review"),
    "history": ExportKind("History", "decision"),
}

UNKNOWN_FAMILY = "unknown"
SYNTHETIC_NOTICE = (
    "Synthetic demo: these images are drawn by the program, and their figures say nothing about "
    "real wood."
)
