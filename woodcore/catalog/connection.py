"""Short, locked connections to a workspace's catalog, each on behalf of one person."""

import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import duckdb
from filelock import FileLock

from woodcore.access.roles import Right
from woodcore.catalog import migrations
from woodcore.errors import WoodcoreError
from woodcore.files import replacing
from woodcore.workspace import Workspace

Connection = duckdb.DuckDBPyConnection
Row = dict[str, Any]

_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "storage_compatibility_version": "v1.4.0",
}
_STORAGE_FAULTS = (
    *(duckdb.IOException, duckdb.TransactionException),
    *(duckdb.FatalException, duckdb.SerializationException),
)
_acting: ContextVar[Workspace] = ContextVar("acting")


@contextmanager
def connect(workspace: Workspace, *, write: bool = False) -> Iterator[Connection]:
    """One transaction. Only one process may have the file open, so do no slow work inside.

    Reading a workspace that does not exist yet gives an empty catalog and creates nothing.
    """
    with acting_as(workspace):
        if not write and not workspace.catalog.exists():
            with _transaction(":memory:") as connection:
                migrations.migrate(connection)
                yield connection
            return
        with _locked(workspace) as writable:
            database = str(workspace.catalog)
            if not workspace.catalog.exists():
                _create(workspace)
            with _transaction(database, read_only=not writable) as connection:
                if (found := migrations.applied(connection)) == migrations.FORMAT:
                    yield connection
                    return
            _upgrade(workspace, found)
            with _transaction(database) as connection:
                yield connection


@contextmanager
def at_rest(workspace: Workspace) -> Iterator[None]:
    """Meanwhile nobody has the catalog open, so its files can be copied or moved."""
    with _locked(workspace):
        yield


def catalog_files(workspace: Workspace) -> list[Path]:
    """After a crash, the last changes lie in a log beside the catalog."""
    both = (workspace.catalog, workspace.catalog.with_suffix(".duckdb.wal"))
    return [file for file in both if file.exists()]


@contextmanager
def acting_as(workspace: Workspace) -> Iterator[None]:
    with _acting.set(workspace):
        yield


def person() -> str:
    """Who is making a change."""
    return _acting.get().person


def require(right: Right) -> None:
    _acting.get().require(right)


def rows(connection: Connection, query: str, parameters: list[Any] | None = None) -> list[Row]:
    cursor = connection.execute(query, parameters)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, values, strict=True)) for values in cursor.fetchall()]


def listed_in(column: str, values: Iterable[str]) -> tuple[str, list[str]]:
    """A condition and its parameter. One JSON text is bound far faster than a long list."""
    condition = f"{column} IN (SELECT unnest(from_json(?, '[\"TEXT\"]')))"
    return condition, [json.dumps(list(values))]


@contextmanager
def _locked(workspace: Workspace) -> Iterator[bool]:
    """Yields whether it can be written. One that cannot is read without a lock."""
    migrations.refuse_newer(migrations.recorded_format(workspace))
    if not all(
        os.access(own, os.W_OK) for own in (workspace.root, workspace.catalog) if own.exists()
    ):
        yield False
        return
    workspace.root.mkdir(parents=True, exist_ok=True)
    lock = FileLock(workspace.root / "catalog.lock")
    # Waiting under a second lock keeps one busy process from starving the others.
    with FileLock(workspace.root / "catalog-queue.lock").acquire(poll_interval=0.005):
        lock.acquire(poll_interval=0.005)
    try:
        yield True
    finally:
        lock.release()


def _create(workspace: Workspace) -> None:
    """Made beside its place, since a file that was cut off at birth would never open."""
    unfinished = workspace.root / f".{uuid.uuid4().hex}.partial"
    try:
        with _transaction(str(unfinished)) as connection:
            migrations.migrate(connection)
            connection.commit()
            connection.execute("CHECKPOINT")
            connection.begin()
        unfinished.replace(workspace.catalog)
    finally:
        for file in workspace.root.glob(f"{unfinished.name}*"):
            file.unlink()
    migrations.record_format(workspace)


def _upgrade(workspace: Workspace, found: int) -> None:
    for file in catalog_files(workspace):
        kept = file.with_name(file.name.replace("catalog", f"catalog-format-{found}"))
        with file.open("rb") as source, replacing(kept) as copy:
            shutil.copyfileobj(source, copy)
    with _transaction(str(workspace.catalog)) as connection:
        migrations.migrate(connection)
    migrations.record_format(workspace)


@contextmanager
def _transaction(database: str, *, read_only: bool = False) -> Iterator[Connection]:
    try:
        with duckdb.connect(database, read_only, config=_SETTINGS) as connection:
            connection.begin()
            yield connection
            connection.commit()
    except duckdb.Error as error:
        if read_only and "read-only" in str(error):
            raise WoodcoreError(
                "The workspace is read-only, so nothing was saved. Allow Woodcore to write to its "
                "folder, or copy it to a place where it may."
            ) from error
        if isinstance(error, _STORAGE_FAULTS):
            raise WoodcoreError(
                f"The catalog could not be used ({error}). Check that the disk has room and that "
                "no other program has it open. If it is damaged, restore a backup."
            ) from error
        raise
