"""Where each person stopped in each queue."""

import json
from collections.abc import Mapping

from woodcore.catalog.connection import Connection, person


def bookmarks(connection: Connection) -> dict[str, str]:
    """This person's image in each queue, the latest first."""
    query = "SELECT queue, hash FROM bookmarks WHERE person = ? ORDER BY made DESC"
    return dict(connection.execute(query, [person()]).fetchall())


def set_bookmarks(connection: Connection, places: Mapping[tuple[str, str], str]) -> None:
    """The image, by person and queue."""
    given = """(SELECT own[1] AS person, own[2] AS queue, own[3] AS hash
        FROM (SELECT unnest(from_json(?, '[["TEXT"]]')) AS own))"""
    values = [json.dumps([[*whose, image] for whose, image in places.items()])]
    query = f"DELETE FROM bookmarks WHERE (person, queue) IN (SELECT (person, queue) FROM {given})"
    connection.execute(query, values)
    connection.execute(f"INSERT INTO bookmarks BY NAME FROM {given}", values)
