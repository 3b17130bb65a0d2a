"""Labels as people write them, brought to one form."""

import re
import unicodedata
from collections.abc import Container, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

_NO_NAME = {"", "genus species", "unknown", "unlabelled", "unlabeled", "indet", "n/a", "na", "?"}
_OPEN_SPECIES = {"sp", "spp", "ssp", "species", "indet"}
_DOUBTS = {"cf", "aff"}
_HYBRID = {"x", "×"}
_BELOW_SPECIES = {"var": "var.", "subsp": "subsp.", "ssp": "subsp."}
_OLD_FAMILIES = {
    "Compositae": "Asteraceae",
    "Gramineae": "Poaceae",
    "Guttiferae": "Clusiaceae",
    "Labiatae": "Lamiaceae",
    "Leguminosae": "Fabaceae",
    "Palmae": "Arecaceae",
}
_INVISIBLE = re.compile(r"[\x00\xad\u200b\ufeff]")
_REWRITES = (
    (r"^\d+[\s.)-]+", ""),  # 07 Khaya
    (r"^([a-z]{3,})[.-](?=[a-z]{2})", r"\1 "),  # Intsia.spp
    (r"\b(cf|aff|var|subsp|sp)(\.|(?=\d))", r"\1. "),  # cf.ivorensis, sp2
    (r"^(cf|aff)\.? +(\w+)", r"\2 \1."),  # cf. Khaya ivorensis
    (r"^(\w+) (?!sp\b|spp\b|cf\b|aff\b)(\w+) ?\(?\?\)?", r"\1 cf. \2"),  # Khaya ivorensis?
    ("×", " × "),
)
_EPITHET = re.compile(r"[a-zë]{2,}(-[a-z]+)?", re.IGNORECASE)
_LATIN_GENUS = re.compile(r"[a-z]{2,}(a|um|us|is|on|ex|ix|ops|ys|odes|anthes)", re.IGNORECASE)
_LATIN_EPITHET = re.compile(
    r"[a-z-]{2,}(a|ae|i|um|us|is|ense|ale|ens|ans|ex|ix|ax|ides|xylon|carpon|color|ior|fer)",
    re.IGNORECASE,
)
# Words of trade names that end as Latin ones do.
_NOT_LATIN = {
    *("africa", "america", "burma", "california", "china", "india", "java", "sitka", "virginia"),
    *("jacaranda", "peroba", "santa", "meranti", "seraya", "camera", "data", "extra", "lignum"),
}


@dataclass(frozen=True, order=True)
class Taxon:
    name: str
    genus: str | None = None
    """None for a trade or common name."""
    genus_only: bool = False

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> Taxon | None:
        """An image's or a specimen's, as the catalog gives it."""
        return cls(row["taxon"], row["genus"], row["genus_only"]) if row["taxon"] else None


def tidy(text: str) -> str:
    """One Unicode form and single spaces, so that text that looks equal is equal."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def accession_of(collection: str | None, number: str | None) -> str:
    """Empty without a number."""
    return " ".join(filter(None, (collection, number))) if number else ""


def accepted_form(
    taxon: Taxon | None, synonyms: Mapping[str, str], genera: Container[str]
) -> Taxon | None:
    return parse_taxon(synonyms[taxon.name], genera) if taxon and taxon.name in synonyms else taxon


def is_family(word: str) -> bool:
    return (
        bool(re.fullmatch(r"[a-z]+(aceae?|iferae)", word.lower())) or word.title() in _OLD_FAMILIES
    )


def family_name(text: str) -> str:
    """'LEGUMINOSAE-Papilionoideae' is Fabaceae. Text that names no family is kept as it is."""
    first = re.split(r"[\s,(-]", tidy(text))[0].title()
    return _OLD_FAMILIES.get(first, first) if is_family(first) else tidy(text)


def looks_like_epithet(word: str) -> bool:
    return bool(_LATIN_EPITHET.fullmatch(word)) and word.lower() not in _NOT_LATIN


def parse_taxon(label: str, genera: Container[str]) -> Taxon | None:
    """The taxon that a label means, or None if it says that the wood has no name yet.

    A label is a scientific name if it starts with one of `genera` or has the form of one.
    Anything else is a common name, so that red oak and red cedar do not share a genus.
    """
    text = tidy(label.replace("_", " "))
    if text.lower().rstrip(".") in _NO_NAME:
        return None
    words = _words(text)
    if words and _is_scientific(words, genera):
        return _scientific(words[0].capitalize(), words[1:])
    if len(words) == 2 and is_family(words[0]) and _bare(words[1]) in _OPEN_SPECIES:
        return Taxon(f"{words[0].capitalize()} sp.")
    common = " ".join(w.lower() if w.isalpha() and len(w) > 1 else w for w in text.split())
    return Taxon(common[0].upper() + common[1:])


def _words(text: str) -> list[str]:
    """The words of a would-be scientific name, from its genus on."""
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    words = text.split()
    if len(words) > 2 and is_family(words[0]) and _bare(words[1]) not in _OPEN_SPECIES:
        return words[1:]
    return words


def _bare(word: str) -> str:
    return word.lower().rstrip(".,")


def _is_scientific(words: list[str], genera: Container[str]) -> bool:
    genus, *rest = words
    if genus.capitalize() in genera:
        return True
    if not rest or not genus.isalpha() or is_family(genus):
        return False
    if _bare(rest[0]) in _OPEN_SPECIES | _DOUBTS:
        return True
    if genus.lower() in _NOT_LATIN or not _LATIN_GENUS.fullmatch(genus):
        return False
    return any(looks_like_epithet(word) for word in rest[: 2 if rest[0] in _HYBRID else 1])


def _scientific(genus: str, words: list[str]) -> Taxon:
    first, second = [*map(_bare, words), "", ""][:2]
    if first in _DOUBTS and _EPITHET.fullmatch(second):
        return Taxon(f"{genus} {first}. {second}", genus, genus_only=True)
    if first in _HYBRID and _EPITHET.fullmatch(second):
        return Taxon(f"{genus} × {second}", genus)
    if first in _OPEN_SPECIES or not first or re.fullmatch(r"\(.*|[A-Z].*\..*", words[0]):
        morphospecies = f" {second.upper()}" if re.fullmatch(r"\d{1,2}|[a-z]", second) else ""
        return Taxon(f"{genus} sp.{morphospecies if first == 'sp' else ''}", genus, True)
    if not _EPITHET.fullmatch(first):
        return Taxon(" ".join([genus, *words]), genus, genus_only=True)
    return Taxon(f"{genus} {first}{_after_epithet(genus, words[1:])}", genus)


def _after_epithet(genus: str, words: list[str]) -> str:
    """A second parent, a variety or a subspecies. Authors are dropped."""
    rest = [_bare(word) for word in words if _bare(word) not in (genus.lower(), genus[0].lower())]
    for mark, epithet in pairwise(rest):
        if mark in _HYBRID and _EPITHET.fullmatch(epithet):
            return f" × {epithet}"
        if mark in _BELOW_SPECIES and _EPITHET.fullmatch(epithet):
            return f" {_BELOW_SPECIES[mark]} {epithet}"
    return ""
