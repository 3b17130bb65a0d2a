"""Where each person stopped in each queue."""

from woodcore.catalog.connection import Connection, person


def bookmarks(connection: Connection) -> dict[str, str]:
    """This person's image in each queue, the latest first."""
    query = "SELECT queue, hash FROM bookmarks WHERE person = ? ORDER BY made DESC"
    return dict(connection.execute(query, [person()]).fetchall())


def set_bookmark(connection: Connection, queue: str, image: str) -> None:
    connection.execute("DELETE FROM bookmarks WHERE queue = ? AND person = ?", [queue, person()])
    query = "INSERT INTO bookmarks (queue, hash, person) VALUES (?, ?, ?)"
    connection.execute(query, [queue, image, person()])
