"""Questions about the images in a collection."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from woodcore.catalog.connection import Connection, Row, listed_in, rows
from woodcore.errors import WoodcoreError
from woodcore.vocabulary import FIELD, FILTERS

Filters = Mapping[str, str | None]
"""The wanted value of some of FILTERS, and of fields with FIELD before their names.
None matches every image."""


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
    flagged: int
    """Specimens suspected of misidentification."""


def with_field_filters(filters: Filters, fields: Mapping[str, str]) -> Filters:
    return {**filters, **{FIELD + name: value for name, value in fields.items()}}


def holdings(connection: Connection, filters: Filters | None = None) -> Holdings:
    where, values = _where(filters)
    query = f"""
        SELECT count(*) AS images,
            count(DISTINCT specimen) FILTER (NOT provisional) AS specimens,
            count(DISTINCT taxon) AS taxa,
            count(DISTINCT genus) AS genera,
            count(*) FILTER (taxon IS NULL) AS unnamed,
            count(*) FILTER (provisional) AS unnumbered,
            count(*) FILTER (disputed) AS disputed,
            count(DISTINCT specimen) FILTER (flagged) AS flagged
        FROM collection {where}"""
    return Holdings(**rows(connection, query, values)[0])


def marking(connection: Connection) -> tuple[int, int]:
    """The images with a mark, and the taxa with an archetype."""
    query = "SELECT count(mark), count(DISTINCT taxon) FILTER (mark = 'archetype') FROM collection"
    marked, with_archetype = connection.execute(query).fetchall()[0]
    return marked, with_archetype


def fingerprint(connection: Connection) -> str:
    """Of the images that are not excluded, with their names and specimens."""
    query = """SELECT bit_xor(md5_number(concat_ws('/', hash, taxon, specimen, disputed)))
        FROM collection WHERE NOT excluded AND mark IS DISTINCT FROM 'exclude'"""
    return str(connection.execute(query).fetchall()[0][0])


def any_held(connection: Connection) -> bool:
    return bool(connection.execute("SELECT 1 FROM catalogued LIMIT 1").fetchall())


def find(
    connection: Connection,
    filters: Filters | None = None,
    limit: int | None = None,
    offset: int = 0,
    columns: Sequence[str] = ("*",),
) -> list[Row]:
    where, values = _where(filters)
    query = f"""
        SELECT {", ".join(columns)} FROM collection {where}
        ORDER BY family, taxon, file, page, hash LIMIT ? OFFSET ?"""
    return rows(connection, query, [*values, limit, offset])


def with_hashes(connection: Connection, hashes: Iterable[str]) -> list[Row]:
    among, values = listed_in("hash", hashes)
    return rows(connection, f"SELECT * FROM collection WHERE {among}", values)


def held_among(connection: Connection, hashes: Iterable[str]) -> set[str]:
    among, values = listed_in("hash", hashes)
    found = connection.execute(f"SELECT hash FROM catalogued WHERE {among}", values).fetchall()
    return {image for (image,) in found}


def still_held(connection: Connection, hashes: Sequence[str]) -> dict[str, Row]:
    """In that order, for a page that was drawn while the collection had them all."""
    found = {image["hash"]: image for image in with_hashes(connection, hashes)}
    if not found.keys() >= set(hashes):
        raise WoodcoreError("The import of these images has been undone. Reload the page.")
    return {image: found[image] for image in hashes}


def of_specimens(connection: Connection, specimens: Iterable[str]) -> list[Row]:
    among, values = listed_in("specimen", specimens)
    return rows(connection, f"SELECT * FROM collection WHERE {among}", values)


def trusted_specimens(connection: Connection, taxa: Iterable[str]) -> dict[str, list[str]]:
    """By taxon, those that are neither excluded nor under suspicion."""
    among, values = listed_in("taxon", taxa)
    query = f"""SELECT taxon, list(DISTINCT specimen) FROM collection
        WHERE {among} AND NOT flagged AND NOT excluded GROUP BY taxon"""
    return dict(connection.execute(query, values).fetchall())


def marks_of(connection: Connection, filters: Filters) -> list[tuple[str, str | None, bool]]:
    """In the order of `find`: each image's hash and mark, and whether it has a name."""
    where, values = _where(filters)
    query = f"""SELECT hash, mark, taxon IS NOT NULL FROM collection {where}
        ORDER BY family, taxon, file, page, hash"""
    return connection.execute(query, values).fetchall()


def copies(connection: Connection) -> dict[str, list[str]]:
    """By image, the files of those that were imported more than once."""
    query = """
        SELECT hash, list(DISTINCT file ORDER BY file) FROM imported_filings
        GROUP BY hash HAVING count(DISTINCT file) > 1"""
    return dict(connection.execute(query).fetchall())


def has_accession(connection: Connection, accession: str) -> bool:
    query = "SELECT 1 FROM collection WHERE accession = ? LIMIT 1"
    return bool(connection.execute(query, [accession]).fetchall())


def filter_choices(connection: Connection, filters: Filters) -> dict[str, list[str]]:
    """For each filter, the values that the other filters leave possible."""
    columns, values = [], []
    for name in FILTERS:
        where, wanted = _where({own: filters.get(own) for own in FILTERS if own != name})
        numbered = " AND NOT provisional" if name == "specimen" else ""
        columns.append(
            f"list(DISTINCT {name}) FILTER ({where} AND {name} IS NOT NULL{numbered}) AS {name}"
        )
        values += wanted
    where, wanted = _where({name: filters[name] for name in filters if name not in FILTERS})
    query = f"SELECT {', '.join(columns)} FROM collection {where}"
    found = rows(connection, query, values + wanted)[0]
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
            list({'entry': filed.entry, 'hash': hash, 'file': file, 'taxon': taxon,
                'specimen': specimen, 'written_name': written_name, 'owner': owner,
                'number': number, 'genus': genus, 'genus_only': genus_only} ORDER BY filed.entry
            ) AS filings
        FROM (
            SELECT DISTINCT ON (hash, taxon) * FROM standing_filings
            WHERE taxon IS NOT NULL ORDER BY hash, taxon, provisional, entry
        ) filed JOIN held_images USING (hash)
        GROUP BY hash, stored HAVING count(*) > 1 ORDER BY min(filed.entry)"""
    return rows(connection, query)


def families(connection: Connection) -> dict[str, str]:
    """The family of each genus, or common name, that the workspace knows."""
    return dict(connection.execute("SELECT name, family FROM families").fetchall())


def genera(connection: Connection) -> set[str]:
    query = """SELECT name FROM families
        EXCEPT SELECT taxon FROM named_specimens WHERE genus IS NULL"""
    return {name for (name,) in connection.execute(query).fetchall()}


def taxon_called(connection: Connection, name: str) -> Row | None:
    query = "SELECT taxon AS name, genus, genus_only FROM named_specimens WHERE taxon = ? LIMIT 1"
    return next(iter(rows(connection, query, [name])), None)


def _where(filters: Filters | None) -> tuple[str, list[str]]:
    conditions, values = ["WHERE true"], []
    for name, value in (filters or {}).items():
        if value is None:
            continue
        if name.startswith(FIELD):
            conditions.append(
                "hash IN (SELECT hash FROM image_fields WHERE name = ? AND value = ?)"
            )
            values += [name.removeprefix(FIELD), value]
        elif name in FILTERS:
            conditions.append(f"{name} = ?")
            values.append(value)
        else:
            raise ValueError(f"Not a filter: {name}")
    return " AND ".join(conditions), values
