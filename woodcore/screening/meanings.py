"""The woods that a name can stand for: scientific, a synonym or a trade name."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cache

from woodcore.collection.genera import timber_genera
from woodcore.collection.names import family_name, is_family, looks_like_epithet, parse_taxon, tidy
from woodcore.collection.terms import squashed
from woodcore.files import bundled_rows
from woodcore.vocabulary import UNKNOWN_FAMILY

Wood = tuple[str, ...]
"""Family, genus, epithet and so on, as far as they are fixed. One that is shorter holds more."""
_DEPTH = {"family": 1, "genus": 2}
_COMMON = "common name"
_QUOTES = " \"'“”\N{LEFT SINGLE QUOTATION MARK}’"
_SEPARATORS = re.compile(r"[,;/()\[\]+&]|\s[-–]\s|\s(?:and|or)\s", re.IGNORECASE)


def holds(wider: Wood, wood: Wood) -> bool:
    return wood[: len(wider)] == wider


def overlap(some: Iterable[Wood], others: Sequence[Wood]) -> bool:
    return any(holds(one, other) or holds(other, one) for one in some for other in others)


def widened(woods: Iterable[Wood], rank: str) -> list[Wood]:
    """A common name has no genus or family, and stays as it is."""
    return sorted({wood if is_common(wood) else wood[: _DEPTH.get(rank)] for wood in woods})


def is_common(wood: Wood) -> bool:
    return wood[0] == _COMMON


def name_of(wood: Wood) -> str:
    return " ".join(wood[1:]) or wood[0]


def folded(name: str) -> str:
    """Ipê, IPE and ipe are one name."""
    return squashed(unicodedata.normalize("NFKD", name))


@cache
def bundled_trade_names() -> dict[str, list[str]]:
    return {row["name"]: row["taxa"].split("; ") for row in bundled_rows("trade_names.csv")}


class Meanings:
    def __init__(
        self,
        families: Mapping[str, str],
        other_names: Mapping[str, Sequence[str]],
        taxa: Iterable[str],
    ) -> None:
        """`families` is by genus. `other_names` has the curators', which overrule the bundled."""
        self._families = dict.fromkeys(timber_genera(), "") | dict(families)
        self._names = {folded(name): list(own) for name, own in bundled_trade_names().items()}
        curated: dict[str, list[str]] = {}
        for name, own in other_names.items():
            curated.setdefault(folded(name), []).extend(own)
        self._names |= curated
        self._taxa = {folded(taxon): taxon for taxon in taxa}
        self._spellings = [*self._taxa.values(), *other_names, *bundled_trade_names()]

    def of(self, name: str, followed: frozenset[str] = frozenset()) -> list[Wood]:
        """Of one name. Empty if it says that the wood has none."""
        if is_family(name.strip()):
            return [(family_name(name),)]
        name = self._taxa.get(folded(name), name)
        if (taxon := parse_taxon(name, self._families)) is None:
            return []
        for key in {folded(name), folded(taxon.name)} & self._names.keys() - followed:
            meant = (self.of(other, followed | {key}) for other in self._names[key])
            return sorted({wood for woods in meant for wood in woods})
        if taxon.genus is None:
            return [(_COMMON, taxon.name)]
        below = [] if taxon.genus_only else taxon.name.split()[1:]
        # A hybrid is no kind of its first parent.
        below = [" ".join(below)] if "×" in below else below
        family = self._families.get(taxon.genus) or f"{UNKNOWN_FAMILY} ({taxon.genus})"
        return [(family, taxon.genus, *below)]

    def of_typed(self, text: str) -> list[Wood]:
        """As on a manifest, such as 'Teak (Tectona grandis L.f.)'. A scientific name wins."""
        text = tidy(text)
        if self._is_known(text):
            return self.of(text)
        parts = list(self._names_in(text))
        scientific = [p for p in parts if (t := parse_taxon(p, self._families)) and t.genus]
        known = list(filter(self._is_known, parts))
        woods = {wood for name in scientific or known or [text] for wood in self.of(name)}
        # 'Afzelia (Afzelia africana)' means the species.
        return sorted(w for w in woods if not any(holds(w, other) for other in woods - {w}))

    def nearest_spelling(self, text: str) -> str | None:
        by_letters = {folded(name): name for name in self._spellings}
        close = get_close_matches(folded(text), by_letters, n=1, cutoff=0.88)
        return by_letters[close[0]] if close and close[0] != folded(text) else None

    def _is_known(self, name: str) -> bool:
        return folded(name) in self._names or folded(name) in self._taxa

    def _names_in(self, text: str) -> Iterator[str]:
        """A genus starts a new name, and an epithet alone belongs to the genus before it."""
        genus, words = "", text.split()
        for at in range(2, len(words)):
            if words[at].capitalize() in self._families and words[at - 1].lower() not in ("x", "×"):
                words[at] = f"; {words[at]}"
        for part in _SEPARATORS.split(" ".join(words)):
            name = self._spelt_out(part.strip(_QUOTES))
            bare = looks_like_epithet(name) and not name.istitle() and not self._is_known(name)
            bare = bare and name.capitalize() not in self._families
            yield f"{genus} {name}" if genus and bare else name
            taxon = parse_taxon(name, self._families)
            genus = (taxon and taxon.genus) or genus

    def _spelt_out(self, name: str) -> str:
        """'K. ivorensis', where only one of the model's woods fits."""
        if short := re.match(r"(\w)\. ?(\w{3,})", name):
            wanted = re.compile(rf"{short[1]}\w+ {short[2]}$", re.IGNORECASE)
            if len(fitting := list(filter(wanted.match, self._taxa.values()))) == 1:
                return fitting[0]
        return name
