"""What a sheet's columns hold, going by their headings."""

from collections.abc import Sequence

from woodcore.collection.terms import squashed

# Where a sheet has several headings for one role, the earliest here has it.
_HEADINGS = {
    "file": """file filepath path imagepath filename imagefile imagefilename imagename image photo
        picture associatedmedia arquivo archivo fichier datei imagem imagen foto""",
    "species": """scientificname speciesname taxon taxonname botanicalname latinname nomecientifico
        nombrecientifico nomscientifique species especie espece label""",
    "epithet": "specificepithet epithet species especie espece",
    "infraspecific": "infraspecificepithet",
    "qualifier": "identificationqualifier",
    "genus": "genus genero genre gattung",
    "family": "family familia familias famille familie",
    "specimen": """specimen specimenid specimennumber specimenno catalognumber cataloguenumber
        catalogno accession accessionnumber accessionno accessionid""",
    "collection": "collection collectioncode institutioncode",
    "split": "split",
    "source": "source",
    "plane": "plane",
    "kind": "kind",
    "um_per_px": "umperpx μmperpx umperpixel μmperpixel umpx μmpx micronsperpixel",
}

# The sheet that Woodcore exports.
HASH_COLUMN = "woodcore_hash"
READ_COLUMNS = (
    *("file", "species", "genus", "family", "collection", "specimen", "split", "source"),
    *("plane", "kind", "um_per_px"),
)
SHOWN_COLUMNS = ("mark", "note", "excluded", "flagged", "imported_as", HASH_COLUMN)
"""For other programs. Woodcore takes these from the record."""
RENAMED = " (field)"
"""After a field whose name is that of one of the columns."""


def roles_of(headings: Sequence[str]) -> dict[str, str]:
    """By heading, the role of each that is recognised."""
    if HASH_COLUMN in headings:
        own_roles = {own: own for own in READ_COLUMNS} | dict.fromkeys(SHOWN_COLUMNS, "ignored")
        return {heading: own_roles[heading] for heading in headings if heading in own_roles}
    keys = {key_of(heading): heading for heading in reversed(headings)}
    roles: dict[str, str] = {}
    for role, known in _HEADINGS.items():
        present = (keys[key] for key in known.split() if key in keys)
        if heading := next((own for own in present if own not in roles), None):
            roles[heading] = role
    return roles


def key_of(heading: str) -> str:
    """Darwin Core's terms may come as 'dwc:genus', or as a whole address."""
    return squashed(heading.strip().removeprefix("dwc:").rpartition("/terms/")[2])
