"""Screening cases, and what people have added to them."""

import json
from typing import Any

from woodcore.catalog.connection import Connection, Row, person, rows


def add(connection: Connection, reference: str, run: str, result: dict[str, Any]) -> int:
    """Its number, or that of the case that it repeats."""
    values = [reference, run, json.dumps(result)]
    query = "SELECT number FROM cases WHERE reference = ? AND run = ? AND result = ?"
    insert = """INSERT INTO cases (number, reference, run, result, person)
        SELECT coalesce(max(number), 0) + 1, ?, ?, ?, ? FROM cases RETURNING number"""
    same = connection.execute(query, values).fetchall()
    return (same or connection.execute(insert, [*values, person()]).fetchall())[0][0]


def add_note(connection: Connection, number: int, kind: str, text: str) -> None:
    query = "INSERT INTO case_notes (number, kind, text, person) VALUES (?, ?, ?, ?)"
    connection.execute(query, [number, kind, text, person()])


def find(connection: Connection, number: int | None = None) -> list[Row]:
    query = """
        SELECT number, reference, run, result, person, epoch(made) AS made,
            coalesce(notes, []) AS notes
        FROM cases LEFT JOIN (
            SELECT number, list({'kind': kind, 'text': text, 'person': person,
                'made': epoch(made)} ORDER BY entry) AS notes
            FROM case_notes GROUP BY number
        ) USING (number)
        WHERE number = coalesce(?, number) ORDER BY number DESC"""
    return [
        row | {"result": json.loads(row["result"])} for row in rows(connection, query, [number])
    ]


def screened_with(connection: Connection, run: str) -> int:
    return connection.execute("SELECT count(*) FROM cases WHERE run = ?", [run]).fetchall()[0][0]
