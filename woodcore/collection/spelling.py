"""Likely slips of spelling. They are only ever offered: a person accepts them."""

from collections import Counter
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from woodcore.collection.genera import timber_genera
from woodcore.collection.names import Taxon


def suggest_spellings(counts: Counter[Taxon], genera: Collection[str]) -> dict[str, str]:
    """Names that are a letter or two from a known timber, or from a commoner name in `counts`."""
    suggestions: dict[str, str] = {}
    commoner: dict[str, list[str]] = {}
    for taxon, _ in counts.most_common():
        if taxon.genus is None:
            suggestions |= _genus_for_family(taxon.name)
            continue
        _, epithet, *rest = taxon.name.split()
        genus = taxon.genus if taxon.genus in genera else _nearest(taxon.genus, genera)
        if not taxon.genus_only:
            seen = commoner.setdefault(genus, [])
            epithet = _nearest(epithet, [*timber_genera().get(genus, []), *seen])
            seen.append(epithet)
        if (name := " ".join([genus, epithet, *rest])) != taxon.name:
            suggestions[taxon.name] = name
    return suggestions


def _genus_for_family(name: str) -> dict[str, str]:
    """'Vochysiaceae maxima' for Vochysia maxima."""
    family, _, epithet = name.partition(" ")
    stem = family.removesuffix("aceae")
    for genus, epithets in timber_genera().items() if stem != family else ():
        if genus.startswith(stem) and epithet in epithets:
            return {name: f"{genus} {epithet}"}
    return {}


def _nearest(word: str, known: Iterable[str]) -> str:
    return next(iter(get_close_matches(word, list(known), n=1, cutoff=0.85)), word)
