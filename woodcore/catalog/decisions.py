"""Decisions and their facts. The migrations in storage/ list the kinds."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from woodcore.catalog import catalogued
from woodcore.catalog.connection import Connection, Row, listed_in, person, rows


class Fact(NamedTuple):
    kind: str
    subject: str
    value: Any
    key: str = ""


@dataclass(frozen=True)
class Viewpoint:
    """What a page knew when it was drawn."""

    page: str
    seen: int

    def knows(self, changes: Mapping[str | None, int]) -> bool:
        """Whether it has seen all of a subject's `last_changes` by other pages."""
        return all(page == self.page or entry <= self.seen for page, entry in changes.items())


_FACTS_GIVEN = """(SELECT unnest(from_json(?, '[{"kind": "TEXT", "subject": "TEXT", "key": "TEXT",
    "value": "TEXT"}]'), recursive := true))"""
# What a specimen is: a change to one of these makes a change to any of them stale.
_RECORD = "('determination', 'excluded', 'regrouped')"


def version(connection: Connection) -> int:
    """It rises with every import, decision and undo."""
    tables = ("decisions", "reversals", "filings", "determinations", "family_assignments")
    latest = ", ".join(f"(SELECT max(entry) FROM {table})" for table in tables)
    return connection.execute(f"SELECT greatest(0, {latest})").fetchall()[0][0]


def present(
    connection: Connection,
    kind: str,
    subjects: Iterable[str] | None = None,
    since_before: int | None = None,
) -> dict[str, dict[str, Any]]:
    """The values that hold now, by subject and key. `since_before` is a version."""
    among, values = ("true", []) if subjects is None else listed_in("subject", subjects)
    query = f"""SELECT subject, key, value FROM present_facts
        WHERE kind = ? AND entry <= coalesce(?, entry) AND {among} ORDER BY entry"""
    found: dict[str, dict[str, Any]] = defaultdict(dict)
    for subject, key, value in connection.execute(query, [kind, since_before, *values]).fetchall():
        found[subject][key] = json.loads(value)
    return found


def signed(connection: Connection, kind: str, *, by_last: bool = False) -> list[Row]:
    """Each fact of a kind that holds now, oldest first, with who began it or last changed it."""
    end = "max" if by_last else "min"
    query = f"""
        SELECT subject, key, arg_max(value, entry) AS value, arg_{end}(person, entry) AS person,
            epoch({end}(made)) AS made
        FROM standing_facts WHERE kind = ? GROUP BY subject, key ORDER BY min(entry)"""
    every = (row | {"value": json.loads(row["value"])} for row in rows(connection, query, [kind]))
    return [row for row in every if row["value"] is not None]


def rival(connection: Connection, facts: Sequence[Fact], viewpoint: Viewpoint) -> Row | None:
    """The latest change from another page that these facts would overwrite unseen."""
    query = f"""
        WITH changes AS (
            SELECT decision, person, entry, page, false AS reversal FROM decisions WHERE NOT held
            UNION ALL
            SELECT decision, reversals.person, reversals.entry, reversals.page, true
            FROM reversals JOIN decisions USING (decision) WHERE NOT held
        )
        SELECT changes.person, reversal, summary
        FROM changes JOIN facts USING (decision) JOIN decisions USING (decision)
        JOIN {_FACTS_GIVEN} mine USING (subject)
        WHERE changes.entry > ? AND changes.page IS DISTINCT FROM ?
            AND ((facts.kind, facts.key) = (mine.kind, mine.key)
                OR facts.kind IN {_RECORD} AND mine.kind IN {_RECORD})
            AND (reversal OR (facts.kind, facts.value) <> (mine.kind, mine.value))
        ORDER BY changes.entry DESC LIMIT 1"""
    found = rows(connection, query, [_as_json(facts), viewpoint.seen, viewpoint.page])
    return found[0] if found else None


def built_upon_by(connection: Connection, decision: str) -> str | None:
    """The summary of a later decision about the same specimens, where either regroups them."""
    query = """
        SELECT later.summary
        FROM decisions own JOIN facts mine USING (decision)
        JOIN facts theirs USING (subject) JOIN decided later ON later.decision = theirs.decision
        WHERE own.decision = ? AND later.entry > own.entry AND NOT later.held AND NOT later.undone
            AND 'regrouped' IN (mine.kind, theirs.kind)
        ORDER BY later.entry DESC LIMIT 1"""
    return next((summary for (summary,) in connection.execute(query, [decision]).fetchall()), None)


def add(
    connection: Connection,
    decision: str,
    summary: str,
    facts: Sequence[Fact],
    page: str | None,
    needs: str,
    held: bool,
) -> None:
    connection.execute(
        """INSERT INTO decisions (decision, summary, held, page, needs, person)
        VALUES (?, ?, ?, ?, ?, ?)""",
        [decision, summary, held, page, needs, person()],
    )
    query = f"INSERT INTO facts BY NAME SELECT ? AS decision, * FROM {_FACTS_GIVEN}"
    connection.execute(query, [decision, _as_json(facts)])
    if not held and any(fact.kind in catalogued.KINDS for fact in facts):
        catalogued.refresh_after(connection, decision)


def reverse(connection: Connection, decision: str, undone: bool, page: str | None) -> None:
    query = "INSERT INTO reversals (decision, undone, page, person) VALUES (?, ?, ?, ?)"
    connection.execute(query, [decision, undone, page, person()])
    query = "SELECT 1 FROM import_entries WHERE decision = ? LIMIT 1"
    if connection.execute(query, [decision]).fetchall():
        work_out_withdrawn(connection)
    else:
        catalogued.refresh_after(connection, decision)


def work_out_withdrawn(connection: Connection) -> None:
    connection.execute("""
        DELETE FROM withdrawn;
        INSERT INTO withdrawn
        SELECT import_entries.entry FROM import_entries JOIN decided USING (decision)
        GROUP BY ALL HAVING bool_and(undone)""")
    catalogued.refresh(connection)


def find(connection: Connection, decision: str) -> Row | None:
    found = rows(connection, "SELECT * EXCLUDE (made) FROM decided WHERE decision = ?", [decision])
    return found[0] if found else None


def recorded(connection: Connection, wanted: Iterable[str]) -> set[str]:
    among, values = listed_in("decision", wanted)
    query = f"SELECT decision FROM decisions WHERE {among}"
    return {decision for (decision,) in connection.execute(query, values).fetchall()}


def last_changes(
    connection: Connection, subjects: Sequence[str]
) -> dict[str, dict[str | None, int]]:
    """For each subject, the version at which each page last changed it."""
    among, values = listed_in("subject", subjects)
    query = f"""
        SELECT subject, page, max(entry) FROM facts JOIN (
            SELECT decision, page, entry FROM decisions
            UNION ALL SELECT decision, page, entry FROM reversals
        ) USING (decision) WHERE {among} GROUP BY ALL"""
    found: dict[str, dict[str | None, int]] = {subject: {} for subject in subjects}
    for subject, page, entry in connection.execute(query, values).fetchall():
        found[subject][page] = entry
    return found


def facts_of(connection: Connection, decision: str) -> list[Fact]:
    query = "SELECT kind, subject, value, key FROM facts WHERE decision = ?"
    found = connection.execute(query, [decision]).fetchall()
    return [Fact(kind, subject, json.loads(value), key) for kind, subject, value, key in found]


def history(
    connection: Connection, subjects: Iterable[str] | None, limit: int | None, offset: int = 0
) -> list[Row]:
    """Newest first, after those that are held back. `total` counts them all."""
    among, values = ("true", []) if subjects is None else listed_in("subject", subjects)
    query = f"""
        SELECT * REPLACE (epoch(made) AS made), count(*) OVER () AS total FROM decided
        WHERE decision IN (SELECT decision FROM facts WHERE {among})
        ORDER BY held AND NOT undone DESC, entry DESC LIMIT ? OFFSET ?"""
    return rows(connection, query, [*values, limit, offset])


def waiting(connection: Connection) -> list[Row]:
    """Held back, and neither applied nor dropped yet."""
    return rows(
        connection, "SELECT * EXCLUDE (made) FROM decided WHERE held AND NOT undone ORDER BY entry"
    )


def _as_json(facts: Sequence[Fact]) -> str:
    return json.dumps([fact._asdict() | {"value": json.dumps(fact.value)} for fact in facts])
