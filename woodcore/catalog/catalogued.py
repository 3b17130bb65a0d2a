"""Keeping the table `catalogued` equal to the view that it is a copy of.

Every write that the view depends on ends with one of these, in the same transaction.
"""

from woodcore.catalog.connection import Connection, listed_in

_MOST_ONE_BY_ONE = 200
KINDS = ("filing", "determination", "split", "property", "scale")
"""Of the facts that the view reads."""
_EVER_FILED = """(
    SELECT hash, specimen FROM filings
    UNION ALL SELECT subject, value ->> 'specimen' FROM facts WHERE kind = 'filing'
)"""


def refresh(connection: Connection) -> None:
    connection.execute("DELETE FROM catalogued; INSERT INTO catalogued FROM to_catalogue")


def refresh_after(connection: Connection, decision: str) -> None:
    """Only the specimens that it can have changed, by being made or undone."""
    query = f"SELECT kind, subject FROM facts WHERE decision = ? AND kind IN {KINDS}"
    facts = connection.execute(query, [decision]).fetchall()
    if not facts:
        return
    if len(facts) > _MOST_ONE_BY_ONE or any(kind == "scale" for kind, _ in facts):
        refresh(connection)
        return
    subjects = [subject for _, subject in facts]
    named = [*subjects, *_filed(connection, "specimen", "hash", subjects)]
    # A new name can move an image to another of its specimens, and that one's split with it.
    specimens = _filed(
        connection, "specimen", "hash", _filed(connection, "hash", "specimen", named)
    )
    images = _filed(connection, "hash", "specimen", specimens)
    if len(images) > _MOST_ONE_BY_ONE:
        refresh(connection)
        return
    connection.execute("SET VARIABLE only_images = ?::TEXT[]", [images])
    among = "WHERE list_contains(?::TEXT[], specimen)"
    connection.execute(f"DELETE FROM catalogued {among}", [specimens])
    connection.execute(f"INSERT INTO catalogued FROM to_catalogue {among}", [specimens])
    connection.execute("RESET VARIABLE only_images")


def _filed(connection: Connection, wanted: str, given: str, values: list[str]) -> list[str]:
    among, listed = listed_in(given, values)
    query = f"SELECT DISTINCT {wanted} FROM {_EVER_FILED} WHERE {among}"
    return [value for (value,) in connection.execute(query, listed).fetchall()]
