import streamlit as st

from woodcore.jobs.runs import finished_runs, run_in_use
from woodcore.reports.report import build_report
from woodcore.ui.navigation import go_to
from woodcore.ui.reporting import downloads, show_report
from woodcore.ui.runs import pick_run
from woodcore.ui.session import current_workspace

workspace = current_workspace()
st.title("Reports")
finished = finished_runs(workspace)
if not finished:
    st.write("There is no model to report on yet.")
    go_to("Train", "Train a model")
    st.stop()

in_use = run_in_use(workspace) or finished[-1]
with st.container(horizontal=True, vertical_alignment="bottom"):
    run = pick_run("Model", finished, sum(other.number > in_use.number for other in finished))
    report = build_report(workspace, run)
    downloads(report)
if run.name != in_use.name:
    st.caption(f"This is not the model in use, which is {in_use.title}.")
show_report(workspace, report)
