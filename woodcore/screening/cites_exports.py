"""Replacing the table of listings with an export from Species+ or the CITES Checklist."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import date

from woodcore.collection.names import tidy
from woodcore.collection.tables import tables_in
from woodcore.curation.deciding import Draft
from woodcore.errors import WoodcoreError
from woodcore.screening.cites import KIND, SUBJECT, CitesTable, Listing, bundled_table
from woodcore.wording import counted, listed

# Species+ first, then the Checklist.
_HEADINGS = {
    "name": ("scientificname", "fullname"),
    "listing": ("listing", "currentlisting"),
    "note": ("fullnote", "fullannotationenglish"),
    "products": ("#fullnote", "#annotation"),
    "symbol": ("#annotationsymbol",),
    "under": ("listedunder",),
    **{name: (name,) for name in ("kingdom", "family", "genus", "species", "party")},
}
_APPENDICES = ("I", "II", "III")
# Tens of thousands of rows, none of them timber.
_PASSED_OVER = ("orchidaceae", "cactaceae")
_PREFIXES = re.compile(r"<[^>]*>|\*\*[IV/]+\*\*|Appendix I+:|\[\w+ listing [^\]]*\]")


def date_in_name(name: str) -> date | None:
    """The file itself has no date, but it is downloaded under one."""
    with suppress(ValueError):
        if found := re.search(r"\d{4}-\d\d-\d\d", name):
            return date.fromisoformat(found[0])
    return None


def read_export(name: str, content: bytes, as_of: date | None = None) -> CitesTable:
    if not (as_of := as_of or date_in_name(name)):
        raise WoodcoreError(f"{name} has no date. Give the day on which it was downloaded.")
    if as_of > date.today():
        raise WoodcoreError(f"{as_of} is still to come. Give the day of the download.")
    covers: dict[str, str] = {}
    own: dict[Listing, None] = {}
    inherited: dict[str, Counter[Listing]] = {}
    for row in _plants(name, content):
        words = _name(row).split()
        appendices = [part.strip().upper() for part in row["listing"].split("/")]
        if strange := set(appendices) - {*_APPENDICES, "NC", ""}:
            raise WoodcoreError(
                f"{name} gives '{min(strange)}' as a listing. Export the CITES Appendices, and "
                "not the EU Annexes."
            )
        appendix = "/".join(part for part in appendices if part in _APPENDICES)
        scope = _plain(row["note"]) or (row["party"] and f"Listed by {row['party']}")
        symbol = re.search(r"#\s?(\d+)", f"{row['symbol']} {row['products']}")
        # The Checklist has a row for any genus with a listed species. A note marks a true listing.
        if not (appendix and words) or (len(words) == 1 and not (scope or symbol)):
            continue
        listing = Listing(" ".join(words[:2]), appendix, scope, f"#{symbol[1]}" if symbol else "")
        if symbol:
            covers.setdefault(listing.annotation, _plain(row["products"]).removeprefix(symbol[0]))
        if len(words) == 1:
            stated = re.search(r"Appendix (I+):", row["note"] + row["products"])
            listing = replace(listing, appendix=stated[1] if stated else appendix)
        if len(words) == 1 or f"{words[0]} spp" in row["under"]:
            inherited.setdefault(words[0], Counter())[replace(listing, taxon=words[0])] += 1
        else:
            own[listing] = None
    genera = {genus: counts.most_common(1)[0][0] for genus, counts in inherited.items()}
    species = [s for s in own if genera.get(g := s.taxon.split()[0]) != replace(s, taxon=g)]
    if not genera and not species:
        raise WoodcoreError(f"{name} lists no trees. Export the listings of all plants.")
    listings = sorted([*genera.values(), *species], key=lambda listing: listing.taxon)
    return CitesTable(as_of.isoformat(), name, listings, {s: t.strip() for s, t in covers.items()})


def replace_table(draft: Draft, table: CitesTable | None) -> None:
    """None goes back to the bundled one."""
    draft.say(KIND, SUBJECT, table and asdict(table))
    if table is None:
        draft.summary = "Went back to Woodcore's own table of CITES listings."
        return
    lost = [
        listing.taxon
        for listing in bundled_table().listings
        if not table.listings_of(("", *listing.taxon.split()))
    ]
    draft.summary = f"Took {counted(len(table.listings), 'CITES listing')} from {table.origin}."
    if lost:
        draft.summary += f" It lacks these, which now show no listing: {listed(lost)}."


def _plants(name: str, content: bytes) -> Iterator[dict[str, str]]:
    for table in tables_in(name, content):
        for top, cells in enumerate(table.top):
            keys = [re.sub(r"[^\w#]", "", str(cell)).lower() for cell in cells]
            columns = {f: keys.index(k) for f, own in _HEADINGS.items() for k in own if k in keys}
            if "listing" in columns and columns.keys() & {"name", "genus"}:
                for line in table.rows[top + 1 :]:
                    row = dict.fromkeys(_HEADINGS, "")
                    row |= {f: str(line[i]).strip() for f, i in columns.items() if i < len(line)}
                    plant = row["kingdom"].lower() in ("", "plantae")
                    if plant and row["family"].lower() not in _PASSED_OVER:
                        yield row
                return
    raise WoodcoreError(
        f"{name} is no export from Species+ or the CITES Checklist: it has no columns headed "
        "'Scientific Name' and 'Listing', or 'FullName' and 'CurrentListing'."
    )


def _name(row: dict[str, str]) -> str:
    name = row["name"] or f"{row['genus']} {row['species']}"
    return tidy(re.sub(r"\bspp?\b\.?", "", name)).capitalize()


def _plain(note: str) -> str:
    return tidy(html.unescape(_PREFIXES.sub(" ", note)))
