"""A workspace's format is the number of migrations in storage/ that it has had."""

import json
from contextlib import suppress

import duckdb

from woodcore.errors import WoodcoreError
from woodcore.files import STORAGE, write_atomically
from woodcore.workspace import Workspace

MIGRATIONS = sorted(STORAGE.glob("[0-9]*.sql"))
FORMAT = len(MIGRATIONS)


def recorded_format(workspace: Workspace) -> int:
    """Kept beside the catalog too, so that a newer one is refused without being opened."""
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        return int(json.loads(workspace.format_mark.read_bytes())["format"])
    return 0


def record_format(workspace: Workspace) -> None:
    with suppress(OSError):  # the catalog knows it anyway
        write_atomically(workspace.format_mark, json.dumps({"format": FORMAT}).encode())


def refuse_newer(format: int) -> None:
    if format > FORMAT:
        raise WoodcoreError("A newer Woodcore made this workspace. Upgrade Woodcore to open it.")


def applied(connection: duckdb.DuckDBPyConnection) -> int:
    try:
        count = connection.execute("SELECT count(*) FROM migrations").fetchall()[0][0]
    except duckdb.CatalogException:
        return 0
    refuse_newer(count)
    return count


def migrate(connection: duckdb.DuckDBPyConnection) -> None:
    """Inside the caller's transaction. With nothing to apply, it makes the views again."""
    connection.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT NOT NULL)")
    for migration in MIGRATIONS[applied(connection) :]:
        connection.execute(migration.read_text(encoding="utf-8"))
        connection.execute("INSERT INTO migrations VALUES (?)", [migration.name])
    connection.execute((STORAGE / "views.sql").read_text(encoding="utf-8"))
    connection.execute(
        """INSERT INTO family_assignments (name, family)
        SELECT genus, family FROM read_csv(?) WHERE genus NOT IN (SELECT name FROM families)""",
        [str(STORAGE / "timber_genera.csv")],
    )
