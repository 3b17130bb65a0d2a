"""The parts of the Administration page."""

from collections.abc import Callable
from datetime import date
from functools import partial

import streamlit as st

from woodcore.access.register import Account, read_register
from woodcore.access.roles import ROLES
from woodcore.access.sessions import SHORTEST_PASSWORD
from woodcore.ui.entrance import provider
from woodcore.ui.progress import progress_bar
from woodcore.ui.tables import table
from woodcore.ui.text import expected_failures, notice, typed_path
from woodcore.upkeep import accounts
from woodcore.upkeep.backups import back_up
from woodcore.upkeep.checking import check
from woodcore.wording import counted, listed
from woodcore.workspace import Workspace

_MOST_PROBLEMS_SHOWN = 30


def people(workspace: Workspace) -> None:
    known = {own.name: own for own in read_register(workspace.root).accounts.values()}
    if not known:
        st.write(
            "Sign-in is off, so Woodcore answers only on this computer. The first account, an "
            "administrator's, turns it on. Reload the page afterwards to sign in."
        )
        _add(workspace, ["curator", "administrator"])
        return
    table(
        [
            {
                "Name": own.name,
                "Roles": ", ".join(own.roles),
                "Signs in": "with a password" if own.password else "at the institution",
            }
            for own in known.values()
        ]
    )
    adding, changing = st.columns(2, border=True)
    with adding:
        st.subheader("Add a person", anchor=False)
        _add(workspace, [])
    with changing:
        st.subheader("Change a person", anchor=False)
        if name := st.selectbox("Person", known, None):
            _change(workspace, known[name])


def _add(workspace: Workspace, usual: list[str]) -> None:
    with st.form(f"add {len(read_register(workspace.root).log)}", border=False, width=520):
        name = st.text_input("Name")
        roles = st.pills("Roles", list(ROLES), selection_mode="multi", default=usual)
        password = st.text_input(
            f"Password, {SHORTEST_PASSWORD} characters or more", type="password"
        )
        if offered := provider.is_offered():
            st.caption("For the institution's sign-in, give their email address and no password.")
        stored = password or (None if offered else "")
        _button(
            st.form_submit_button("Add"),
            partial(accounts.add_account, workspace, name, roles, stored),
        )


def _change(workspace: Workspace, account: Account) -> None:
    name = account.name
    roles = st.pills(
        "Their roles",
        list(ROLES),
        selection_mode="multi",
        default=account.roles,
        key=f"roles {name}",
    )
    _button(st.button("Save the roles"), partial(accounts.set_roles, workspace, name, roles))
    password = st.text_input("A new password", type="password", key=f"password {account.stamp}")
    _button(
        st.button("Set the password"), partial(accounts.reset_password, workspace, name, password)
    )
    with st.popover("Remove", key=f"remove {name}"):
        st.write("They are signed out at once. Their work stays, under their name.")
        _button(st.button("Remove the account"), partial(accounts.remove_account, workspace, name))


def folders(workspace: Workspace) -> None:
    if not workspace.has_sign_in:
        st.write("Without sign-in, you may name any folder on this computer.")
        return
    st.write("People who are no administrators may import and identify from these, or by upload.")
    for folder in read_register(workspace.root).folders:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(folder)
            close = partial(accounts.allow_folder, workspace, folder, allowed=False)
            _button(st.button("Close it", key=f"close {folder}"), close)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = typed_path(st.text_input("A folder on the server", width=520))
        pressed = st.button("Allow it")
    _button(pressed and bool(typed), partial(accounts.allow_folder, workspace, typed))


def safekeeping(workspace: Workspace) -> None:
    st.write("A backup is one file with everything but the cache. People can go on working.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = f"~/woodcore-backup-{date.today()}.zip"
        place = typed_path(st.text_input("Save it as, best on another disk", usual, width=520))
        backing_up = st.button("Back up", type="primary")
    if backing_up:
        with expected_failures():
            with progress_bar() as progress:
                made = back_up(workspace, place, progress)
            notice(f"Backed up {counted(made.files, 'file')} to {place}.")
            if made.faulty:
                notice(f"Missing or damaged already: {listed(made.faulty)}.", tone="warning")
    st.write("A check verifies every original and reference, and repairs what it can.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        copies = typed_path(
            st.text_input("A folder or backup with lost originals, if any", width=520)
        )
        checking = st.button("Check the workspace")
    if checking:
        with expected_failures():
            with progress_bar() as progress:
                found = check(workspace, progress, copies or None)
            notice(found.sentence(), *found.repaired[:_MOST_PROBLEMS_SHOWN])
            notice(*found.problems[:_MOST_PROBLEMS_SHOWN], tone="error")


def _button(pressed: bool, act: Callable[[], None]) -> None:
    if pressed:
        with expected_failures():
            act()
            st.toast("Saved.")
            st.rerun()
