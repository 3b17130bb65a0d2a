"""Questions about the models in a workspace."""

from woodcore.catalog.connection import Connection


def chosen_run(connection: Connection) -> str | None:
    """The run that a person last put in use."""
    return connection.execute("SELECT arg_max(run, entry) FROM model_choices").fetchall()[0][0]
