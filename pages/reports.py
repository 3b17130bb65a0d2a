import streamlit as st

from woodcore.jobs.runs import list_runs, run_in_use
from woodcore.ui.navigation import stop_without_model
from woodcore.ui.reporting import downloads, report_on, show_report
from woodcore.ui.runs import pick_run
from woodcore.ui.session import current_workspace

workspace = current_workspace()
st.title("Reports")
finished = stop_without_model(list_runs(workspace), "There is no model to report on yet.")

in_use = run_in_use(workspace) or finished[-1]
with st.container(horizontal=True, vertical_alignment="bottom"):
    run = pick_run("Model", finished, sum(other.number > in_use.number for other in finished))
    report = report_on(workspace, run, finished)
    downloads(report)
if run.name != in_use.name:
    st.caption(f"This is not the model in use, which is {in_use.title}.")
show_report(workspace, report)
