"""Widgets get new keys after each import, which empties them."""

import streamlit as st


def key(name: str) -> str:
    return f"{name} {st.session_state.get('imports', 0)}"


def start_over() -> None:
    st.session_state.pop("examined", None)
    st.session_state.pop("sheet read", None)
    st.session_state["imports"] = st.session_state.get("imports", 0) + 1
