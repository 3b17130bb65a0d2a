"""The fixed terms that the catalog, runs, commands and pages agree on."""

RANKS = ("species", "genus", "family")
SPLITS = ("train", "validation", "test")
PLANES = ("transverse", "radial", "tangential")
KINDS = ("macroscopic", "microscopic")
FOLDER_ROLES = ("genus", "species", "specimen", "split", "plane", "ignored")
FILTERS = ("family", "genus", "taxon", "specimen", "source", "plane", "split")
RUN_FILTERS = FILTERS[:5]

LOOPBACK_HOSTS = ("127.0.0.1", "localhost")
UNKNOWN_FAMILY = "unknown"
SYNTHETIC_NOTICE = (
    "Synthetic demo: these images are drawn by the program, and their figures say nothing about "
    "real wood."
)
