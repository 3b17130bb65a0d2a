"""The words that people use in folders and sheets for splits, planes and kinds of image."""

import re
import unicodedata

_WORDS: dict[str, dict[str, tuple[str, ...]]] = {
    "split": {
        "train": ("train", "training"),
        "validation": ("validation", "val", "valid", "dev"),
        "test": ("test", "testing"),
    },
    "plane": {
        "transverse": ("transverse", "transversal", "cross", "crosssection", "endgrain"),
        "radial": ("radial",),
        "tangential": ("tangential",),
    },
    "kind": {
        "macroscopic": ("macroscopic", "macro"),
        "microscopic": ("microscopic", "micro"),
    },
}
_TERMS = {
    field: {word: term for term, words in terms.items() for word in words}
    for field, terms in _WORDS.items()
}


def squashed(text: str) -> str:
    """Lower case, without spaces, punctuation or accents."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text.casefold()))


def term(field: str, text: str) -> str | None:
    """The split, plane or kind that `text` means, if any."""
    return _TERMS[field].get(squashed(text).removesuffix("set"))


def terms_of(field: str) -> list[str]:
    return list(_WORDS[field])
