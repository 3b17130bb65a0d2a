"""The dashboard: `streamlit run app.py`, or `woodcore serve`."""

import streamlit as st

from woodcore.ui.entrance.application import settings
from woodcore.ui.navigation import show_current_page


def main() -> None:
    show_current_page()


# With st.App, a deep link on a cold server cannot run a page without main().
app = st.App(main, **settings())
