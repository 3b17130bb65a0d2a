import streamlit as st

from woodcore.api import Model
from woodcore.jobs.runs import list_runs, run_in_use
from woodcore.ui import results
from woodcore.ui.navigation import stop_without_model
from woodcore.ui.runs import pick_run, use_button
from woodcore.ui.session import current_workspace
from woodcore.ui.tables import class_table
from woodcore.ui.text import notice
from woodcore.ui.training import how_it_went

workspace = current_workspace()
st.title("Results")
finished = stop_without_model(list_runs(workspace), "No model has been trained yet.")

with st.container(horizontal=True, vertical_alignment="bottom"):
    run = pick_run("Run", finished)
    use_button(workspace, run, run_in_use(workspace))
    evaluation = Model(workspace, run).evaluate().evaluation
    scoring = results.choose_rank(evaluation)
results.offer_retraining(workspace, run)
notice(*evaluation.caveats, tone="warning")
if scoring.figures is None:
    st.write("This run has no test images at this rank, so its accuracy is unknown.")
    st.stop()

results.headline(scoring.figures, unnumbered=any(row.provisional for row in scoring.rows))
matrix, classes, mistakes, marks, training = st.tabs(
    ["Confusion matrix", "Each wood", "Mistakes", "By mark", "Training"]
)
with matrix:
    results.matrix(workspace, evaluation, scoring)
with classes:
    class_table(scoring, scoring.figures.classes)
with mistakes:
    results.mistakes(workspace, run, scoring)
with marks:
    results.by_mark(workspace, scoring)
with training:
    how_it_went(evaluation, scoring.rank)
