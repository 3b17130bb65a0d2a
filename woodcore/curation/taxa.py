"""Renaming and merging taxa, and their synonyms and trade names."""

from dataclasses import asdict

from woodcore.catalog import decisions, images, specimens
from woodcore.catalog.connection import Connection, Row, connect
from woodcore.collection.names import Taxon, parse_taxon, tidy
from woodcore.curation.deciding import Draft
from woodcore.errors import WoodcoreError
from woodcore.workspace import Workspace

SYNONYM, TRADE_NAME = "synonym", "trade name"


def synonyms(catalog: Connection) -> dict[str, str]:
    """Each with its accepted name."""
    aliases = decisions.present(catalog, "alias")
    return {
        name: taxon for taxon in aliases for name, kind in aliases[taxon].items() if kind == SYNONYM
    }


def accepted_taxon(catalog: Connection, name: str) -> Taxon:
    """What a typed name means, once tidied and looked up among the synonyms."""
    taxon = _parsed(catalog, name)
    accepted = synonyms(catalog).get(taxon.name)
    return _parsed(catalog, accepted) if accepted else taxon


def rename_taxon(draft: Draft, old: str, name: str, *, keep_as_synonym: bool = True) -> None:
    """Onto a name that is already in use, this merges the two."""
    if not old:
        raise WoodcoreError("Choose the wood to rename.")
    catalog, new = draft.catalog, _parsed(draft.catalog, name)
    if synonyms(catalog).get(new.name) != old:  # or else the two swap places
        new = accepted_taxon(catalog, name)
    if new.name == old:
        raise WoodcoreError(f"That is {old} again. Type another name.")
    renamed, merging = specimens.named(catalog, old), bool(specimens.named(catalog, new.name))
    if not renamed and not draft.viewpoint:
        raise WoodcoreError(f"No specimen is called {old}. Check the spelling.")
    for specimen in renamed:
        draft.say("determination", specimen, asdict(new))
    for kind in ("alias", "profile"):
        facts = decisions.present(catalog, kind, [old, new.name])
        for key, value in facts[old].items():
            draft.say(kind, old, None, key)
            if key != new.name and key not in facts[new.name]:
                draft.say(kind, new.name, value, key)
    if keep_as_synonym:
        draft.say("alias", new.name, SYNONYM, old)
    draft.say("regrouped", old, new.name)
    draft.say("regrouped", new.name, old)
    draft.summary = f"Merged {old} into {new.name}." if merging else f"Renamed {old} as {new.name}."


def add_alias(draft: Draft, name: str, kind: str, taxon: str) -> None:
    """A trade name may stand for several taxa, and for a whole genus."""
    if not tidy(name) or not taxon:
        raise WoodcoreError("Type the name, and choose the wood that it stands for.")
    name = _parsed(draft.catalog, name).name if kind == SYNONYM else tidy(name)
    if kind == SYNONYM:
        if specimens.named(draft.catalog, name):
            raise WoodcoreError(
                f"The collection has specimens of {name}. Merge it into {taxon} instead."
            )
        if (other := synonyms(draft.catalog).get(name, taxon)) != taxon:
            raise WoodcoreError(f"{name} is already a synonym of {other}. Remove that first.")
    draft.say("alias", taxon, kind, name)
    draft.summary = f"Made {name} a {kind} of {taxon}."


def remove_alias(draft: Draft, name: str, taxon: str) -> None:
    draft.say("alias", taxon, None, name)
    draft.summary = f"Removed {name} as a name of {taxon}."


def list_aliases(workspace: Workspace) -> list[Row]:
    with connect(workspace) as catalog:
        aliases = decisions.present(catalog, "alias")
    every = [
        {"name": name, "kind": kind, "taxon": taxon}
        for taxon in aliases
        for name, kind in aliases[taxon].items()
    ]
    return sorted(every, key=lambda alias: (alias["name"], alias["taxon"]))


def _parsed(catalog: Connection, name: str) -> Taxon:
    known = images.taxon_called(catalog, tidy(name))
    taxon = Taxon(**known) if known else parse_taxon(name, images.genera(catalog))
    if taxon is None:
        raise WoodcoreError("Type the name of the wood.")
    return taxon
