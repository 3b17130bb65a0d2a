"""Asking for a folder on the server."""

from pathlib import Path

import streamlit as st

from woodcore.access.register import read_register
from woodcore.ui.text import typed_path
from woodcore.workspace import Workspace


def ask_folder(workspace: Workspace, label: str, key: str) -> str:
    """An administrator types any path. Others choose within the allowed folders."""
    if workspace.may("administer"):
        return typed_path(st.text_input(label, placeholder="Paste its path", key=key))
    choices: list[str] = []
    for folder in map(Path, read_register(workspace.root).folders):
        inside = (own for own in folder.glob("[!.]*") if own.is_dir() or own.suffix == ".zip")
        choices += map(str, [folder, *sorted(inside)])
    hint = "Choose one" if choices else "An administrator has allowed none yet"
    chosen = st.selectbox(label, choices, None, placeholder=hint, key=key, accept_new_options=True)
    return typed_path(chosen or "")
