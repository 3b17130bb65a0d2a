"""The way into the Review page from any list of images."""

import streamlit as st

from woodcore.review.cases import Docket
from woodcore.ui.navigation import page


def review_button(label: str, docket: Docket, key: str, *, primary: bool) -> None:
    def bring() -> None:
        chosen = {"docket": docket, "review run": docket.run, "review rank": docket.rank}
        st.session_state.update(chosen | {"review view": "Images"})

    if st.button(label, key=key, on_click=bring, type="primary" if primary else "secondary"):
        st.switch_page(page("Review"))
