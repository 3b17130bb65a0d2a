import streamlit as st

from woodcore.ui import administering
from woodcore.ui.session import current_workspace

VIEWS = {
    "People": administering.people,
    "Allowed folders": administering.folders,
    "Backup and check": administering.safekeeping,
}

workspace = current_workspace()
st.title("Administration")
workspace.require("administer")
view = st.segmented_control(
    "View", VIEWS, default="People", required=True, label_visibility="collapsed"
)
VIEWS[str(view)](workspace)
