"""The fixed terms that the catalog, runs, commands and pages agree on."""

RANKS = ("species", "genus", "family")
SPLITS = ("train", "validation", "test")
PLANES = ("transverse", "radial", "tangential")
KINDS = ("macroscopic", "microscopic")
FOLDER_ROLES = ("genus", "species", "specimen", "split", "plane", "ignored")
FILTERS = ("family", "genus", "taxon", "specimen", "source", "plane", "split", "mark")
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

LOOPBACK_HOSTS = ("127.0.0.1", "localhost")
UNKNOWN_FAMILY = "unknown"
SYNTHETIC_NOTICE = (
    "Synthetic demo: these images are drawn by the program, and their figures say nothing about "
    "real wood."
)
