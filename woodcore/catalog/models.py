"""Questions about the models in a workspace."""

from woodcore.catalog.connection import Connection


def chosen_run(connection: Connection) -> str | None:
    """The run that a person last put in use."""
    return connection.execute("SELECT arg_max(run, entry) FROM model_choices").fetchall()[0][0]


def run_names(connection: Connection) -> dict[str, str]:
    query = "SELECT run, arg_max(name, entry) FROM run_names GROUP BY run"
    return dict(connection.execute(query).fetchall())


def mentioned_runs(connection: Connection) -> list[str]:
    """Those that the catalog says anything about, whether or not they still exist."""
    query = """SELECT run FROM model_choices
        UNION SELECT run FROM run_names UNION SELECT run FROM run_deletions"""
    return [run for (run,) in connection.execute(query).fetchall()]
