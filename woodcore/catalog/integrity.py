"""What the catalog refers to, and whether it is all there."""

from woodcore.catalog import decisions, migrations
from woodcore.catalog.connection import Connection

_REFERENCES = {
    "filings without their image": "filings ANTI JOIN images USING (hash)",
    "images that are filed nowhere": "images ANTI JOIN filings USING (hash)",
    "filings without their specimen": "all_filings ANTI JOIN specimens USING (specimen)",
    "names without their specimen": "determinations ANTI JOIN specimens USING (specimen)",
    "facts without their decision": "facts ANTI JOIN decisions USING (decision)",
    "decisions without facts": "decisions ANTI JOIN facts USING (decision)",
    "undoings without their decision": "reversals ANTI JOIN decisions USING (decision)",
    "notes without their case": "case_notes ANTI JOIN cases USING (number)",
}


def broken_references(connection: Connection) -> dict[str, int]:
    counts = {
        what: connection.execute(f"SELECT count(*) FROM {joined}").fetchall()[0][0]
        for what, joined in _REFERENCES.items()
    }
    return {what: count for what, count in counts.items() if count}


def originals(connection: Connection) -> dict[str, str]:
    """By stored path, a file name of each: of undone imports and of cases too."""
    query = """
        SELECT stored, coalesce(min(file), stored) FROM images LEFT JOIN filings USING (hash)
        GROUP BY stored
        UNION ALL
        SELECT picture ->> 'stored', format('{} (case {})', picture ->> 'file', number)
        FROM (SELECT number, unnest(result::JSON -> '$.pictures[*]') AS picture FROM cases)"""
    return dict(connection.execute(query).fetchall())


def needed_runs(connection: Connection) -> set[str]:
    """The one in use, and those that screened a case."""
    query = "SELECT run FROM cases UNION SELECT arg_max(run, entry) FROM model_choices"
    return {run for (run,) in connection.execute(query).fetchall() if run}


def rebuild(connection: Connection) -> None:
    """All that is derived from other tables."""
    migrations.migrate(connection)
    decisions.work_out_withdrawn(connection)
