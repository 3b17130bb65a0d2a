import streamlit as st

from woodcore.jobs.runs import list_runs, run_in_use
from woodcore.ui import cameras, training
from woodcore.ui.navigation import stop_without_model
from woodcore.ui.runs import use_button
from woodcore.ui.session import current_workspace
from woodcore.ui.text import expected_failures, notice

workspace = current_workspace()
st.title("Cameras")
runs = list_runs(workspace)
finished = stop_without_model(runs, "Train a model first. Then you can teach it other cameras.")
newest, in_use = finished[-1], run_in_use(workspace)

with st.container():
    if active := [run for run in runs if run.active]:
        training.watch(workspace, active)
    training.stopped(workspace, [run for run in runs[-1:] if not (run.active or run.finished)])
with st.container(horizontal=True, vertical_alignment="center"):
    notice(f"The newest model: {newest.description}.", tone="plain")
    use_button(workspace, newest, in_use)
cameras.accuracy_table(newest)

if not workspace.synthetic and workspace.may("curate"):
    with st.container(border=True), expected_failures():
        st.subheader("Add a camera", anchor=False)
        cameras.add_camera(workspace, in_use or newest)
