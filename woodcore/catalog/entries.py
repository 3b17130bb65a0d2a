"""Every addition to the catalog. Nothing is ever changed or removed."""

from collections.abc import Mapping, Sequence

import pandas as pd

from woodcore.catalog.connection import Connection, Row, person

_ADD_IMAGES = """
    INSERT INTO images BY NAME
    SELECT DISTINCT ON (hash) hash, stored, width, height, source, plane, kind, um_per_px
    FROM arriving ANTI JOIN images USING (hash) ORDER BY hash, position"""
_ADD_SPECIMENS = """
    INSERT INTO specimens BY NAME
    SELECT DISTINCT ON (specimen) specimen, collection, number
    FROM arriving ANTI JOIN specimens USING (specimen)"""
_ADD_DETERMINATIONS = """
    INSERT INTO determinations BY NAME
    SELECT DISTINCT ON (specimen) specimen, taxon, genus, genus_only, person
    FROM arriving ANTI JOIN determinations USING (specimen) WHERE taxon IS NOT NULL"""
_ADD_FILINGS = """
    INSERT INTO filings BY NAME
    SELECT hash, file, specimen, written_name, person
    FROM arriving ANTI JOIN filings USING (hash, file, specimen) ORDER BY position"""
_ADD_SPLITS = """
    INSERT INTO given_splits BY NAME
    SELECT DISTINCT hash, split, person FROM arriving WHERE split IS NOT NULL OR ?"""


def add_images(connection: Connection, images: Sequence[Row], *, deal_afresh: bool) -> None:
    """Record images with their specimens and names. What is already recorded is passed over."""
    arriving = pd.DataFrame(images).assign(position=range(len(images)), person=person())
    connection.register("arriving", arriving)
    for statement in (_ADD_IMAGES, _ADD_SPECIMENS, _ADD_DETERMINATIONS, _ADD_FILINGS):
        connection.execute(statement)
    connection.execute(_ADD_SPLITS, [deal_afresh])


def determine(
    connection: Connection, specimen: str, taxon: str, genus: str | None, genus_only: bool
) -> None:
    connection.execute(
        """INSERT INTO determinations (specimen, taxon, genus, genus_only, person)
        VALUES (?, ?, ?, ?, ?)""",
        [specimen, taxon, genus, genus_only, person()],
    )


def add_specimen(
    connection: Connection, specimen: str, collection: str | None, number: str | None
) -> None:
    connection.execute("INSERT INTO specimens VALUES (?, ?, ?)", [specimen, collection, number])


def assign_families(connection: Connection, families: Mapping[str, str]) -> None:
    connection.execute(
        """INSERT INTO family_assignments BY NAME
        SELECT *, ? AS person
        FROM (SELECT unnest(?::TEXT[]) AS name, unnest(?::TEXT[]) AS family)
        ANTI JOIN families USING (name, family)""",
        [person(), list(families), list(families.values())],
    )


def record_splits(connection: Connection, splits: Mapping[str, str]) -> None:
    connection.register("dealt", pd.DataFrame(splits.items(), columns=["specimen", "split"]))
    connection.execute("INSERT INTO dealt_splits BY NAME SELECT * FROM dealt")


def choose_model(connection: Connection, run: str) -> None:
    connection.execute("INSERT INTO model_choices (run, person) VALUES (?, ?)", [run, person()])


def name_run(connection: Connection, run: str, name: str) -> None:
    query = "INSERT INTO run_names (run, name, person) VALUES (?, ?, ?)"
    connection.execute(query, [run, name, person()])


def record_deletion(connection: Connection, run: str) -> None:
    connection.execute("INSERT INTO run_deletions (run, person) VALUES (?, ?)", [run, person()])
