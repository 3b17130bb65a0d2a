import streamlit as st

from woodcore.evaluation.results import evaluate
from woodcore.jobs.runs import finished_runs, run_in_use
from woodcore.ui import results
from woodcore.ui.navigation import go_to
from woodcore.ui.runs import choose_run
from woodcore.ui.session import current_workspace
from woodcore.ui.tables import class_table
from woodcore.ui.text import notice

workspace = current_workspace()
st.title("Results")
finished = finished_runs(workspace)
if not finished:
    st.write("No model has been trained yet.")
    go_to("Train", "Train a model")
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    evaluation = evaluate(choose_run(workspace, finished, run_in_use(workspace)))
    scoring = results.choose_rank(evaluation)
notice(*evaluation.caveats, tone="warning")
if scoring.figures is None:
    st.write("This run has no test images at this rank, so its accuracy is unknown.")
    st.stop()

results.headline(scoring.figures, unnumbered=any(row.provisional for row in scoring.rows))
matrix, classes, mistakes = st.tabs(["Confusion matrix", "Each wood", "Mistakes"])
with matrix:
    results.matrix(workspace, scoring)
with classes:
    class_table(scoring, scoring.figures.classes)
with mistakes:
    results.mistakes(workspace, scoring)
