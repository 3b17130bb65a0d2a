"""The dashboard as a web application, behind its gate."""

from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from streamlit import config

from woodcore.errors import WoodcoreError
from woodcore.hosts import refuse_open_address
from woodcore.ui.entrance import provider, routes
from woodcore.ui.entrance.gate import Gate
from woodcore.ui.session import served_workspace
from woodcore.ui.viewer.routes import ROUTES


def settings() -> dict[str, Any]:
    """For `st.App`. Called before anything is served, however the server was started."""
    try:
        workspace = served_workspace()
        refuse_open_address(workspace, st.get_option("server.address"))
        secrets = provider.streamlit_secrets(workspace)
    except WoodcoreError as error:
        raise SystemExit(f"woodcore: {error}") from None
    config.set_option("server.allowedHosts", [])  # the gate checks hosts, and knows the lab's names
    return {
        "routes": [*routes.ROUTES, *ROUTES],
        "middleware": [Middleware(Gate)],
        "secrets": secrets,
    }
