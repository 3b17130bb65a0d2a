import streamlit as st

from woodcore.jobs.runs import finished_runs
from woodcore.ui.navigation import go_to, stop_without_model
from woodcore.ui.review import atlas, cues, findings, look_alikes
from woodcore.ui.review.choosing import choose, images_to_review
from woodcore.ui.session import current_workspace
from woodcore.ui.viewer.component import review_viewer

VIEWS = {
    "Why it fails": findings.show,
    "Cues": cues.show,
    "Look-alikes": look_alikes.show,
    "Collection map": atlas.show,
}

workspace = current_workspace()
finished = finished_runs(workspace)
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Review")
    if finished:
        st.session_state.setdefault("review view", "Images")
        view = st.segmented_control(
            "View",
            ["Images", *VIEWS],
            required=True,
            key="review view",
            label_visibility="collapsed",
        )
stop_without_model(finished, "There is nothing to review until a model has been trained.")

with st.container(horizontal=True, vertical_alignment="center"):
    chosen = choose(workspace, finished)
    docket = images_to_review(chosen) if view == "Images" else None
if docket is None:
    VIEWS[str(view)](chosen)
elif docket.cases:
    review_viewer(workspace, chosen.witness, docket)
else:
    st.write(
        "This run has no mistakes on test images at this rank, among those still in the "
        "collection. To see why it is right, open a blue cell of its matrix, or select images on "
        "the collection map."
    )
    go_to("Results", "See its matrix")
