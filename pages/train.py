import streamlit as st

from woodcore.jobs.runs import list_runs
from woodcore.ui import run_options, training
from woodcore.ui.navigation import stop_if_empty
from woodcore.ui.session import current_workspace

workspace = current_workspace()
st.title("Train")
runs = list_runs(workspace)
active = [run for run in runs if run.active]

# One container, so that the form below keeps its place as these come and go.
with st.container():
    if active:
        training.watch(workspace, active)
    elif runs and (latest := max(runs, key=lambda run: run.status.at)).finished:
        training.outcome(latest)
    training.stopped(workspace, [run for run in runs if not (run.active or run.finished)])

stop_if_empty(workspace)

with st.container(border=True):
    st.subheader("A new model", anchor=False)
    recipe = run_options.choose_recipe()
    options = run_options.choose_settings(
        workspace, recipe, run_options.choose_images(workspace, runs)
    )
    training.start(workspace, options, busy=bool(active))
