import streamlit as st

from woodcore.jobs.runs import list_runs, run_in_use
from woodcore.jobs.studies import studies_among
from woodcore.ui import comparing
from woodcore.ui.runs import history, manage
from woodcore.ui.session import current_workspace
from woodcore.ui.text import expected_failures

workspace = current_workspace()
st.title("Compare")
runs = list_runs(workspace)
pair, papers, every = st.tabs(["Two runs", "Studies", "All runs"])

with pair, expected_failures():
    comparing.two_runs(workspace, [run for run in runs if run.finished])
with every, expected_failures():
    if runs:
        in_use = run_in_use(workspace)
        history(runs, in_use)
        manage(workspace, runs, in_use)
    else:
        st.write("There are no runs yet.")
with papers:
    if studies := studies_among(runs):
        with expected_failures():
            comparing.study_results(studies)
    with st.container(border=True), expected_failures():
        st.subheader("A new study", anchor=False)
        comparing.new_study(workspace, runs)
