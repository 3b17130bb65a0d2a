"""Recording an import, and the fields that its sheet gave."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import pandas as pd

from woodcore.catalog import catalogued
from woodcore.catalog.connection import Connection, Row, listed_in, person, rows

_ADD_SPECIMENS = """
    INSERT INTO specimens BY NAME
    SELECT DISTINCT ON (specimen) specimen, collection, number
    FROM arriving ANTI JOIN specimens USING (specimen)"""
_ADDITIONS = (
    """INSERT INTO images BY NAME
    SELECT *, nextval('entry_order') AS entry FROM (
        SELECT DISTINCT ON (hash)
            hash, stored, width, height, source, plane, kind, um_per_px, page, taken
        FROM arriving ANTI JOIN held_images USING (hash) ORDER BY hash, position
    )""",
    """INSERT INTO determinations BY NAME
    SELECT DISTINCT ON (specimen) specimen, taxon, genus, genus_only, person
    FROM arriving ANTI JOIN imported_names USING (specimen) WHERE taxon IS NOT NULL""",
    """INSERT INTO filings BY NAME
    SELECT hash, file, specimen, written_name, person
    FROM arriving ANTI JOIN imported_filings USING (hash, file, specimen) ORDER BY position""",
    """INSERT INTO given_splits BY NAME
    SELECT DISTINCT hash, split, person
    FROM arriving ANTI JOIN standing_splits USING (hash, split) WHERE split IS NOT NULL""",
)
_SET_SPLITS_ASIDE = """
    INSERT INTO given_splits BY NAME
    SELECT DISTINCT hash, person FROM arriving SEMI JOIN standing_splits USING (hash)"""
_CLAIM = """
    INSERT INTO import_entries SELECT $decision, entry FROM (
        SELECT entry FROM held_images SEMI JOIN arriving USING (hash)
        UNION SELECT entry FROM imported_names SEMI JOIN arriving USING (specimen)
        UNION SELECT entry FROM imported_filings SEMI JOIN arriving USING (hash, file, specimen)
        UNION SELECT entry FROM standing_splits SEMI JOIN arriving USING (hash, split)
        UNION SELECT entry FROM given_splits WHERE entry > $start
    ) WHERE entry > $start OR entry IN (SELECT entry FROM import_entries)"""


def add_images(
    connection: Connection, images: Sequence[Row], decision: str, *, deal_afresh: bool
) -> tuple[int, bool]:
    """Returns how many images are new, and whether anything is. A mere repeat leaves no trace."""
    start = connection.execute("SELECT nextval('entry_order')").fetchall()[0][0]
    arriving = pd.DataFrame(images).assign(position=range(len(images)), person=person())
    connection.register("arriving", arriving.astype({"split": "str"}))
    connection.execute(_ADD_SPECIMENS)
    statements = [*_ADDITIONS, *[_SET_SPLITS_ASIDE] * deal_afresh]
    added = [connection.execute(statement).fetchall()[0][0] for statement in statements]
    if any(added):
        connection.execute(_CLAIM, {"decision": decision, "start": start})
        catalogued.refresh(connection)
    return added[0], any(added)


def list_imports(connection: Connection) -> list[Row]:
    """Newest first."""
    query = """
        SELECT decision, summary, undone, person, epoch(made) AS made,
            row_number() OVER (ORDER BY entry) AS number
        FROM decided JOIN facts USING (decision) WHERE kind = 'import' ORDER BY entry DESC"""
    return rows(connection, query)


def fields_of(connection: Connection, images: Iterable[str]) -> dict[str, dict[str, str]]:
    """By image, its own and those that it has from its specimen."""
    among, values = listed_in("hash", images)
    query = f"SELECT hash, name, value FROM image_fields WHERE {among} ORDER BY name"
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for image, name, value in connection.execute(query, values).fetchall():
        found[image][name] = value
    return found


def field_names(connection: Connection) -> list[str]:
    query = """SELECT DISTINCT unnest(json_keys(value)) AS name
        FROM present_facts SEMI JOIN catalogued ON hash = subject
        WHERE kind = 'fields' ORDER BY name"""
    return [name for (name,) in connection.execute(query).fetchall()]


def field_values(connection: Connection, name: str) -> list[str]:
    query = "SELECT DISTINCT value FROM image_fields WHERE name = ? ORDER BY value"
    return [value for (value,) in connection.execute(query, [name]).fetchall()]
