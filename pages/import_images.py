import streamlit as st

from woodcore.collection.importing import DEMO_TAKES_NO_IMAGES
from woodcore.ui.forms import Bench
from woodcore.ui.importing import images, later
from woodcore.ui.session import current_workspace, demo_switch

VIEWS = {
    "Add images": images.add_images,
    "Update records": later.update_records,
    "Past imports": later.list_past_imports,
}

workspace = current_workspace()
st.title("Import")
if workspace.synthetic:
    st.write(DEMO_TAKES_NO_IMAGES)
    demo_switch("import switch")
    st.stop()

bench = Bench.at(workspace)
view = st.segmented_control(
    "View", VIEWS, default="Add images", required=True, label_visibility="collapsed"
)
bench.outcome()
VIEWS[str(view)](bench)
