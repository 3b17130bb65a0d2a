"""Everything that people have done, as one list."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from woodcore.catalog.connection import Connection, Row, rows

KINDS = ("Annotation", "Curation", "Import", "Undo", "Model", "Case", "Account")
_EVENTS = """
    WITH imports AS (SELECT decision, true AS imported FROM facts WHERE kind = 'import'),
    signed AS (
        SELECT person, made, summary, decision, held, undone,
            CASE WHEN imported THEN 'Import' WHEN needs = 'annotate' THEN 'Annotation'
                ELSE 'Curation' END AS kind
        FROM decided LEFT JOIN imports USING (decision)
        UNION ALL BY NAME
        SELECT reversals.person, reversals.made, 'Undo' AS kind,
            if(undone, 'Undid: ', 'Put back: ') || summary AS summary
        FROM reversals JOIN decisions USING (decision) WHERE NOT held
        UNION ALL BY NAME
        SELECT person, made, 'Curation' AS kind, format('Put {} in {}.', name, family) AS summary
        FROM family_assignments WHERE person IS NOT NULL
        UNION ALL BY NAME
        SELECT person, made, 'Model' AS kind, format('Put {} in use.', run) AS summary
        FROM model_choices
        UNION ALL BY NAME
        SELECT person, made, 'Model' AS kind, format('Named {} "{}".', run, name) AS summary
        FROM run_names
        UNION ALL BY NAME
        SELECT person, made, 'Model' AS kind, format('Deleted {}.', run) AS summary
        FROM run_deletions
        UNION ALL BY NAME
        SELECT person, made, 'Case' AS kind,
            format('Kept case {}: {}', number, reference) AS summary
        FROM cases
        UNION ALL BY NAME
        SELECT person, made, 'Case' AS kind,
            format('Case {}, {}: {}', number, case_notes.kind, text) AS summary
        FROM case_notes
    ), events AS (
        SELECT * REPLACE (epoch(made) AS made) FROM signed
        UNION ALL BY NAME
        SELECT unnest(from_json(?, '[{"person": "TEXT", "made": "DOUBLE", "kind": "TEXT",
            "summary": "TEXT"}]'), recursive := true)
    )"""


@dataclass(frozen=True)
class Search:
    person: str | None = None
    kind: str | None = None
    words: str = ""
    since: float | None = None
    until: float | None = None


def find(
    connection: Connection, others: Sequence[Row], search: Search, limit: int, offset: int
) -> list[Row]:
    """Newest first. `others` are kept outside the catalog, and `total` counts all that match."""
    words = search.words.lower().split()
    query = f"""{_EVENTS}
        SELECT *, count(*) OVER () AS total FROM events
        WHERE person = coalesce(?, person) AND kind = coalesce(?, kind)
            AND made >= coalesce(?, made) AND made <= coalesce(?, made)
            {"AND contains(lower(summary), ?) " * len(words)}
        ORDER BY made DESC, summary LIMIT ? OFFSET ?"""
    wanted = [search.person, search.kind, search.since, search.until, *words]
    return rows(connection, query, [json.dumps(others), *wanted, limit, offset])


def people(connection: Connection, others: Sequence[Row]) -> list[str]:
    query = f"{_EVENTS} SELECT DISTINCT person FROM events ORDER BY person"
    return [name for (name,) in connection.execute(query, [json.dumps(others)]).fetchall()]
