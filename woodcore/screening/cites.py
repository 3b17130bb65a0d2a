"""CITES listings from a dated table, with the origins and products that each covers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, cached_property
from typing import Any, Literal

from woodcore.catalog import decisions
from woodcore.catalog.connection import Connection
from woodcore.files import bundled_rows
from woodcore.screening.meanings import Wood, is_common, name_of
from woodcore.wording import day, listed

KIND, SUBJECT = "cites", "table"
_BUNDLED_AS_OF = "2026-10-22"
Standing = Literal["listed", "by origin", "unlisted", "unknown"]


@dataclass(frozen=True)
class Listing:
    taxon: str
    """A species, or a whole genus."""
    appendix: str
    scope: str
    annotation: str

    @property
    def depends_on_origin(self) -> bool:
        return "population" in self.scope.lower()


@dataclass(frozen=True)
class CitesTable:
    as_of: str
    origin: str
    listings: list[Listing]
    covers: dict[str, str]
    """The products that each annotation covers."""

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> CitesTable:
        return replace(cls(**saved), listings=[Listing(**own) for own in saved["listings"]])

    @property
    def title(self) -> str:
        return f"the table of {day(date.fromisoformat(self.as_of))}"

    def listings_of(self, wood: Wood) -> list[Listing]:
        """A species has its own or else its genus's. A genus has all of those within it."""
        genus = [] if is_common(wood) or len(wood) < 2 else self._by_genus.get(wood[1], [])
        if len(wood) == 2:
            return genus
        species = " ".join(wood[1:3])
        own = [listing for listing in genus if listing.taxon == species]
        return own or [listing for listing in genus if listing.taxon == wood[1]]

    def standing(self, woods: Iterable[Wood]) -> Standing:
        """The strictest of any wood that it may be."""
        every = list(woods)
        found = [listing for wood in every for listing in self.listings_of(wood)]
        if found:
            return "by origin" if all(own.depends_on_origin for own in found) else "listed"
        return "unknown" if any(is_common(wood) or len(wood) < 2 for wood in every) else "unlisted"

    def sentences(self, woods: Iterable[Wood]) -> list[str]:
        said = []
        for wood in woods:
            name, found = name_of(wood), self.listings_of(wood)
            if self.standing([wood]) == "unknown":
                said.append(f"{name}: a listing can be looked up only for a genus or species.")
            elif not found:
                others = " Others of its genus are listed." * (wood[1] in self._by_genus)
                said.append(f"{name}: no listing in {self.title}.{others}")
            else:
                said += self._listed(name, found)
        return list(dict.fromkeys(said))

    def _listed(self, name: str, found: list[Listing]) -> list[str]:
        """Species with the same terms share a sentence."""
        alike: dict[tuple[str, str, str], list[str]] = {}
        for own in found:
            taxon = own.taxon if " " in own.taxon else f"{own.taxon} spp."
            alike.setdefault((own.appendix, own.scope, own.annotation), []).append(taxon)
        said = []
        for (appendix, scope, symbol), taxa in alike.items():
            under = f" for {listed(taxa, 3)}" * (taxa != [name])
            products = f"Annotation {symbol}: {self.covers.get(symbol, '')}" if symbol else ""
            parts = [f"{name}: Appendix {appendix}{under}, in {self.title}", scope, products]
            said.append(" ".join(f"{part.strip(' .:')}." for part in parts if part))
        return said

    @cached_property
    def _by_genus(self) -> dict[str, list[Listing]]:
        found: dict[str, list[Listing]] = {}
        for listing in self.listings:
            found.setdefault(listing.taxon.split()[0], []).append(listing)
        return found


@cache
def bundled_table() -> CitesTable:
    listings = [Listing(**row) for row in bundled_rows("cites_timbers.csv")]
    covers = {row["annotation"]: row["covers"] for row in bundled_rows("cites_annotations.csv")}
    return CitesTable(_BUNDLED_AS_OF, "Woodcore's own table of timbers", listings, covers)


def table_in(catalog: Connection) -> CitesTable:
    saved = decisions.present(catalog, KIND)[SUBJECT].get("")
    return CitesTable.from_json(saved) if saved else bundled_table()
