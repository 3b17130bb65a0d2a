import streamlit as st

from woodcore.collection.browsing import names_to_choose_from
from woodcore.ui import annotating
from woodcore.ui.auditing import audit_button, current_audit
from woodcore.ui.forms import Bench
from woodcore.ui.navigation import stop_if_empty
from woodcore.ui.session import current_workspace
from woodcore.ui.viewer.component import viewer

workspace = current_workspace()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Annotate")
    view = st.segmented_control(
        "View",
        ["Images", "Wood profiles"],
        default="Images",
        required=True,
        label_visibility="collapsed",
    )
stop_if_empty(workspace)
names = names_to_choose_from(workspace)
if view == "Wood profiles":
    annotating.profile(Bench.at(workspace), names["taxon"])
    st.stop()

audit = current_audit(workspace)
with st.container(horizontal=True, vertical_alignment="center"):
    choice = annotating.choose_queue(workspace, names)
    needs_audit = choice.kind in ("doubtful", "unnamed") and not audit
    audit_button(workspace, primary=needs_audit)
    if needs_audit:
        st.caption("Doubts and suggested names come from that.", width="content")
if audit or choice.kind != "doubtful":
    viewer(workspace, choice, audit, names["taxon"])
