"""Questions about the images in a collection."""

from collections.abc import Mapping
from dataclasses import dataclass

from woodcore.catalog.connection import Connection, Row, rows
from woodcore.vocabulary import FILTERS

Filters = Mapping[str, str | None]
"""The wanted value of some of FILTERS. None matches every image."""


@dataclass(frozen=True)
class Holdings:
    images: int
    specimens: int
    """Those with a number: provisional ones are not counted."""
    taxa: int
    genera: int
    unnamed: int
    unnumbered: int
    disputed: int


def holdings(connection: Connection, filters: Filters | None = None) -> Holdings:
    where, values = _where(filters)
    query = f"""
        SELECT count(*) AS images,
            count(DISTINCT specimen) FILTER (NOT provisional) AS specimens,
            count(DISTINCT taxon) AS taxa,
            count(DISTINCT genus) AS genera,
            count(*) FILTER (taxon IS NULL) AS unnamed,
            count(*) FILTER (provisional) AS unnumbered,
            count(*) FILTER (disputed) AS disputed
        FROM collection {where}"""
    return Holdings(**rows(connection, query, values)[0])


def find(
    connection: Connection,
    filters: Filters | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[Row]:
    where, values = _where(filters)
    query = f"""
        SELECT * FROM collection {where}
        ORDER BY family, taxon, file, hash LIMIT ? OFFSET ?"""
    return rows(connection, query, [*values, limit, offset])


def filter_choices(connection: Connection, filters: Filters) -> dict[str, list[str]]:
    """For each filter, the values that the other filters leave possible."""
    columns, values = [], []
    for name in FILTERS:
        where, wanted = _where({**filters, name: None})
        numbered = " AND NOT provisional" if name == "specimen" else ""
        columns.append(
            f"list(DISTINCT {name}) FILTER ({where} AND {name} IS NOT NULL{numbered}) AS {name}"
        )
        values += wanted
    found = rows(connection, f"SELECT {', '.join(columns)} FROM collection", values)[0]
    return {name: sorted(choices or []) for name, choices in found.items()}


def counts_per_taxon(connection: Connection, filters: Filters | None = None) -> list[Row]:
    where, values = _where(filters)
    query = f"""
        SELECT family, genus, taxon, count(*) AS images,
            count(DISTINCT specimen) FILTER (NOT provisional) AS specimens,
            string_agg(DISTINCT written_name, '; ' ORDER BY written_name) AS written_as
        FROM collection {where} GROUP BY family, genus, taxon ORDER BY family, taxon"""
    return rows(connection, query, values)


def disputes(connection: Connection) -> list[Row]:
    """Images filed under more than one name, each with its rival `filings`."""
    query = """
        SELECT hash, stored,
            list({'entry': entry, 'file': file, 'taxon': taxon} ORDER BY entry) AS filings
        FROM (
            SELECT DISTINCT ON (hash, taxon) * FROM standing_filings
            WHERE taxon IS NOT NULL ORDER BY hash, taxon, provisional, entry
        ) JOIN images USING (hash)
        GROUP BY hash, stored HAVING count(*) > 1 ORDER BY min(entry)"""
    return rows(connection, query)


def families(connection: Connection) -> dict[str, str]:
    """The family of each genus, or common name, that the workspace knows."""
    return dict(connection.execute("SELECT name, family FROM families").fetchall())


def _where(filters: Filters | None) -> tuple[str, list[str]]:
    wanted = {name: value for name, value in (filters or {}).items() if value is not None}
    if unknown := wanted.keys() - set(FILTERS):
        raise ValueError(f"Not a filter: {sorted(unknown)}")
    return " AND ".join(["WHERE true", *(f"{name} = ?" for name in wanted)]), list(wanted.values())
