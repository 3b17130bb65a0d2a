"""The signed-in person, in the sidebar."""

from html import escape

import streamlit as st

from woodcore.ui.text import expected_failures
from woodcore.upkeep.accounts import change_own_password
from woodcore.workspace import Workspace

# A page that is left open empties itself once its session has ended.
_WATCH = """<script>window.woodcoreWatch ??= setInterval(async () => {
  const answer = await fetch("/signed-in").catch(() => null);
  if (answer?.status === 401) location.assign("/sign-in");
}, 3000);</script>"""


def show_account(workspace: Workspace) -> None:
    if not (account := workspace.account):
        return
    st.html(
        f'<form class="wc-account" method="post" action="/sign-out"><b>{escape(account.name)}</b>'
        f"<small>{', '.join(account.roles)}</small><button>Sign out</button></form>"
    )
    st.html(_WATCH, unsafe_allow_javascript=True)
    if account.password and st.button("Change my password", type="tertiary"):
        _change_password(workspace)


@st.dialog("Change my password")
def _change_password(workspace: Workspace) -> None:
    with st.form("own password", border=False):
        old = st.text_input("The present one", type="password", autocomplete="current-password")
        new = st.text_input("The new one", type="password")
        if st.form_submit_button("Change it, and sign in again"):
            with expected_failures():
                change_own_password(workspace, old, new)
                st.write("It is changed.")
