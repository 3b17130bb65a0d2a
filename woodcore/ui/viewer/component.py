"""Putting a viewer on a page."""

from collections.abc import Sequence

import streamlit as st

from woodcore.annotation.queues import QueueChoice
from woodcore.audit.findings import Audit
from woodcore.curation.features import STATES, features
from woodcore.explain.heat import OPACITY, PALETTE, THRESHOLD
from woodcore.explain.methods import methods_for
from woodcore.files import digest_of
from woodcore.review.cases import Docket
from woodcore.review.witness import Witness
from woodcore.ui.session import page_id
from woodcore.ui.viewer.desks import AnnotationDesk, Desk, ReviewDesk
from woodcore.ui.viewer.routes import CODE
from woodcore.vocabulary import ARTIFACTS, CAUSES, MARKS, REGION_FEATURES
from woodcore.workspace import Workspace

_LOADER = """
export default ({ parentElement, data }) => {
  const code = import(new URL(`viewer/code/${data.code}.js`, document.baseURI));
  const mounted = code.then((module) => module.default.mount(parentElement, data));
  return () => mounted.then((unmount) => unmount());
};
"""


def viewer(
    workspace: Workspace, choice: QueueChoice, audit: Audit | None, taxa: Sequence[str]
) -> None:
    desk, data = st.session_state.get("desk", (None, None))
    if desk is None or desk.choice != choice or desk.audit is not audit:
        desk = AnnotationDesk(workspace, choice, audit)
        data = {
            "marks": MARKS,
            "features": [vars(feature) for feature in features().values()],
            "states": STATES,
            "taxa": taxa,
        }
        # The same data on every rerun, or the viewer would start again.
        st.session_state["desk"] = desk, data
    _mount("annotate", desk, data)


def review_viewer(workspace: Workspace, witness: Witness, docket: Docket) -> None:
    desk = st.session_state.get("review desk")
    if desk is None or desk.docket != docket or desk.witness is not witness:
        desk = st.session_state["review desk"] = ReviewDesk(workspace, witness, docket)
    methods = methods_for(witness.run.folder.settings.recipe)
    data = {
        "run": docket.run,
        "title": docket.title,
        "causes": CAUSES,
        "methods": [vars(method) for method in methods],
        "palette": PALETTE.tolist(),
        "opacity": OPACITY,
        "threshold": THRESHOLD,
    }
    _mount("review", desk, data)


def _mount(code: str, desk: Desk, data: dict[str, object]) -> None:
    common = {
        "code": code,
        "address": f"viewer/{desk.secret}/",
        # Changes that one person left unsent in a browser must not be signed by the next.
        "workspace": digest_of(desk.workspace),
        "page": page_id(),
        "labels": {"Artifacts": ARTIFACTS, "Hand-lens features": REGION_FEATURES},
    }
    style = "".join((CODE / f"{name}.css").read_text("utf-8") for name in ("viewer", "review"))
    st.components.v2.component("viewer", js=_LOADER, css=style)(
        data=common | data, key=desk.secret.replace("_", "")
    )
