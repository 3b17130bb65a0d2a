"""The dashboard: `streamlit run app.py`, or `woodcore serve`."""

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from woodcore.ui.navigation import show_current_page
from woodcore.ui.viewer.routes import ROUTES
from woodcore.vocabulary import LOOPBACK_HOSTS


def main() -> None:
    show_current_page()


# With st.App, a deep link on a cold server cannot run a page without main().
app = st.App(
    main,
    routes=ROUTES,
    middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=LOOPBACK_HOSTS)],
)
