"""Putting the viewer on a page."""

import hashlib
from collections.abc import Sequence

import streamlit as st

from woodcore.annotation.queues import QueueChoice
from woodcore.audit.findings import Audit
from woodcore.curation.features import STATES, features
from woodcore.ui.session import page_id
from woodcore.ui.viewer.routes import CODE, Desk
from woodcore.vocabulary import ARTIFACTS, MARKS, REGION_FEATURES
from woodcore.workspace import Workspace

_LOADER = """
export default ({ parentElement, data }) => {
  const code = import(new URL("viewer/code/main.js", document.baseURI));
  const mounted = code.then(({ mount }) => mount(parentElement, data));
  return () => mounted.then((unmount) => unmount());
};
"""


def viewer(
    workspace: Workspace, choice: QueueChoice, audit: Audit | None, taxa: Sequence[str]
) -> None:
    desk, _ = held = st.session_state.get("desk", (None, None))
    if desk is None or desk.choice != choice or desk.audit is not audit:
        desk = Desk(workspace, choice, audit)
        # The same data on every rerun, or the viewer would start again.
        held = st.session_state["desk"] = desk, _data(desk, taxa)
    style = (CODE / "viewer.css").read_text(encoding="utf-8")
    st.components.v2.component("viewer", js=_LOADER, css=style)(
        data=held[1], key=desk.secret.replace("_", "")
    )


def _data(desk: Desk, taxa: Sequence[str]) -> dict[str, object]:
    return {
        "address": f"viewer/{desk.secret}/",
        "workspace": hashlib.sha256(bytes(desk.workspace.root)).hexdigest()[:16],
        "page": page_id(),
        "marks": MARKS,
        "labels": {"Artifacts": ARTIFACTS, "Hand-lens features": REGION_FEATURES},
        "features": [vars(feature) for feature in features().values()],
        "states": STATES,
        "taxa": taxa,
    }
