"""Short, locked connections to a workspace's catalog, and its migrations."""

import getpass
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import duckdb
from filelock import FileLock

from woodcore.errors import WoodcoreError
from woodcore.files import STORAGE
from woodcore.workspace import Workspace

Connection = duckdb.DuckDBPyConnection
Row = dict[str, Any]

MIGRATIONS = sorted(STORAGE.glob("[0-9]*.sql"))
_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "storage_compatibility_version": "v1.4.0",
}


@contextmanager
def connect(workspace: Workspace, *, write: bool = False) -> Iterator[Connection]:
    """One transaction. Only one process may have the file open, so do no slow work inside.

    Reading a workspace that does not exist yet gives an empty catalog and creates nothing.
    """
    if not write and not workspace.catalog.exists():
        with _transaction(":memory:") as connection:
            yield connection
        return
    workspace.root.mkdir(parents=True, exist_ok=True)
    lock = FileLock(workspace.root / "catalog.lock")
    # Waiting under a second lock keeps one busy process from starving the others.
    with FileLock(workspace.root / "catalog-queue.lock").acquire(poll_interval=0.005):
        lock.acquire(poll_interval=0.005)
    try:
        with _transaction(str(workspace.catalog)) as connection:
            yield connection
    finally:
        lock.release()


def rows(connection: Connection, query: str, parameters: list[Any] | None = None) -> list[Row]:
    cursor = connection.execute(query, parameters)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, values, strict=True)) for values in cursor.fetchall()]


def listed_in(column: str, values: Iterable[str]) -> tuple[str, list[str]]:
    """A condition and its parameter. One JSON text is bound far faster than a long list."""
    condition = f"{column} IN (SELECT unnest(from_json(?, '[\"TEXT\"]')))"
    return condition, [json.dumps(list(values))]


def person() -> str:
    """Who is making a change: the account that Woodcore runs under."""
    try:
        return getpass.getuser()
    except KeyError, OSError:  # a container's user may have no name
        return "unknown"


@contextmanager
def _transaction(database: str) -> Iterator[Connection]:
    try:
        with duckdb.connect(database, config=_SETTINGS) as connection:
            connection.begin()
            _migrate(connection)
            yield connection
            connection.commit()
    except duckdb.IOException as error:
        raise WoodcoreError(
            f"The catalog could not be used: {error}. Close any other program that has it open, "
            "and check that the disk has room."
        ) from error


def _migrate(connection: Connection) -> None:
    connection.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT NOT NULL)")
    applied = len(connection.execute("SELECT name FROM migrations").fetchall())
    if applied > len(MIGRATIONS):
        raise WoodcoreError("A newer Woodcore made this workspace. Upgrade Woodcore to open it.")
    if applied == len(MIGRATIONS):
        return
    for migration in MIGRATIONS[applied:]:
        connection.execute(migration.read_text(encoding="utf-8"))
        connection.execute("INSERT INTO migrations VALUES (?)", [migration.name])
    connection.execute((STORAGE / "views.sql").read_text(encoding="utf-8"))
    connection.execute(
        """INSERT INTO family_assignments (name, family)
        SELECT genus, family FROM read_csv(?) WHERE genus NOT IN (SELECT name FROM families)""",
        [str(STORAGE / "timber_genera.csv")],
    )
