"""Starting Streamlit from the `woodcore` command."""

from pathlib import Path

from streamlit.web.cli import main


def run_server(app: Path, host: str, port: int) -> None:
    """Streamlit takes every other setting from the .streamlit folder beside `app`."""
    flags = [
        f"--server.address={host}",
        f"--server.port={port}",
        "--logger.hideWelcomeMessage=true",
    ]
    main(["run", str(app), *flags], standalone_mode=False)
