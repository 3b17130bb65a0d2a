"""Additions to the catalog that are neither imports nor decisions."""

from collections.abc import Mapping, Sequence

import pandas as pd

from woodcore.catalog import catalogued
from woodcore.catalog.connection import Connection, person


def add_specimens(
    connection: Connection, specimens: Sequence[tuple[str, str | None, str | None]]
) -> None:
    """Each as its name, its collection and its number."""
    connection.register(
        "added", pd.DataFrame(specimens, columns=["specimen", "owner", "number"], dtype="str")
    )
    connection.execute("INSERT INTO specimens FROM added ANTI JOIN specimens USING (specimen)")


def assign_families(connection: Connection, families: Mapping[str, str]) -> None:
    connection.execute(
        """INSERT INTO family_assignments BY NAME
        SELECT *, ? AS person
        FROM (SELECT unnest(?::TEXT[]) AS name, unnest(?::TEXT[]) AS family)
        ANTI JOIN families USING (name, family)""",
        [person(), list(families), list(families.values())],
    )


def record_splits(connection: Connection, splits: Mapping[str, str]) -> None:
    if not splits:
        return
    connection.register("dealt", pd.DataFrame(splits.items(), columns=["specimen", "split"]))
    connection.execute("INSERT INTO dealt_splits BY NAME SELECT * FROM dealt")
    catalogued.refresh(connection)


def choose_model(connection: Connection, run: str) -> None:
    connection.execute("INSERT INTO model_choices (run, person) VALUES (?, ?)", [run, person()])


def name_run(connection: Connection, run: str, name: str) -> None:
    query = "INSERT INTO run_names (run, name, person) VALUES (?, ?, ?)"
    connection.execute(query, [run, name, person()])


def record_deletion(connection: Connection, run: str) -> None:
    connection.execute("INSERT INTO run_deletions (run, person) VALUES (?, ?)", [run, person()])
