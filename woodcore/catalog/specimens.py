"""Questions about specimens."""

from collections.abc import Iterable

from woodcore.catalog.connection import Connection, Row, listed_in, rows


def summaries(connection: Connection, specimens: Iterable[str]) -> dict[str, Row]:
    """Also of a specimen that has given all its images away. Its `images` is then 0."""
    among, values = listed_in("specimen", specimens)
    query = f"""
        SELECT * EXCLUDE (images), coalesce(images, 0) AS images FROM named_specimens LEFT JOIN (
            SELECT specimen, count(*) AS images, min(file) AS file, min(split) AS split
            FROM catalogued WHERE {among} GROUP BY specimen
        ) USING (specimen) WHERE {among}"""
    return {row["specimen"]: row for row in rows(connection, query, values * 2)}


def search(connection: Connection, words: str, limit: int) -> list[str]:
    """Specimens whose number, name or file names hold all of `words`."""
    wanted = words.lower().split()
    text = "lower(concat_ws(' ', accession, coalesce(taxon, 'no name'), file))"
    where = " AND ".join(["true", *[f"contains({text}, ?)"] * len(wanted)])
    query = f"""
        SELECT specimen FROM catalogued WHERE {where}
        GROUP BY specimen ORDER BY min(accession), min(file) LIMIT ?"""
    return [name for (name,) in connection.execute(query, [*wanted, limit]).fetchall()]


def every_name(connection: Connection) -> set[str]:
    """Also of those that have no images any more."""
    return {name for (name,) in connection.execute("SELECT specimen FROM specimens").fetchall()}


def named(connection: Connection, taxon: str) -> list[str]:
    query = "SELECT specimen FROM named_specimens WHERE taxon = ?"
    return [name for (name,) in connection.execute(query, [taxon]).fetchall()]


def imports_of(connection: Connection, images: Iterable[str]) -> list[Row]:
    """How these images first came in, under each specimen and name."""
    among, values = listed_in("hash", images)
    query = f"""
        SELECT written_name, person, count(DISTINCT hash) AS images, epoch(made) AS made
        FROM imported_filings WHERE {among}
        GROUP BY written_name, person, made ORDER BY made DESC"""
    return rows(connection, query, values)


def forerunners(connection: Connection, images: Iterable[str]) -> list[str]:
    """Every specimen that these images have belonged to."""
    among, values = listed_in("hash", images)
    query = f"SELECT DISTINCT specimen FROM all_filings WHERE {among}"
    return [name for (name,) in connection.execute(query, values).fetchall()]


def provisional_with_facts(connection: Connection) -> dict[str, str]:
    """By image, the provisional specimens about which a person has said something."""
    query = """SELECT hash, specimen FROM collection
        WHERE provisional AND specimen IN (SELECT subject FROM facts)"""
    return dict(connection.execute(query).fetchall())


def ever_corrected(connection: Connection) -> set[str]:
    """Specimens whose name a person has set."""
    query = "SELECT subject FROM present_facts WHERE kind = 'determination'"
    return {name for (name,) in connection.execute(query).fetchall()}
