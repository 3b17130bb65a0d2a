import streamlit as st

from woodcore.collection.browsing import overview
from woodcore.evaluation.results import evaluate
from woodcore.jobs.advice import next_step
from woodcore.jobs.runs import list_runs, run_in_use
from woodcore.ui.navigation import go_to
from woodcore.ui.results import accuracy_text
from woodcore.ui.session import current_workspace
from woodcore.ui.tables import taxa_table
from woodcore.ui.text import notice

workspace = current_workspace()
held, taxa = overview(workspace)

if not held.images:
    st.title("Teach a computer to identify wood")
    st.write("Your collection is empty. Three steps take you from pictures to a model.")
    steps = {
        "1. Import": "Put your cross-sections in one folder for each wood, named after it. "
        "If you can, give each specimen a folder inside that.",
        "2. Train": "Press one button. A thousand images take a minute or two on a laptop.",
        "3. Check and use": "See which woods the model confuses, then identify new pictures.",
    }
    for column, (title, words) in zip(st.columns(3, border=True), steps.items(), strict=True):
        column.subheader(title, anchor=False)
        column.write(words)
    go_to("Import", "Import images")
    st.stop()

st.title("The collection")
counts = {
    "Images": held.images,
    "Specimens": held.specimens,
    "Woods": held.taxa,
    "Genera": held.genera,
}
for column, (name, count) in zip(st.columns(4, border=True), counts.items(), strict=True):
    column.metric(name, f"{count:,}" if count else "Unknown")

model, advice = st.columns(2, border=True)
with model:
    st.subheader("Model in use", anchor=False)
    if run := run_in_use(workspace):
        evaluation = evaluate(run)
        notice(run.description, tone="plain")
        with st.container(horizontal=True):
            for rank in run.folder.settings.ranks[:2]:
                st.metric(f"{rank.capitalize()} accuracy", accuracy_text(evaluation.at(rank)))
        notice(*evaluation.caveats[:1], tone="warning")
        go_to("Identify", "Identify a picture", primary=False)
    else:
        st.write("None yet. The first run to finish will be put in use.")
with advice:
    step = next_step(held, list_runs(workspace))
    st.subheader("Next step", anchor=False)
    st.write(step.why)
    go_to(step.page, step.action)

st.header("Woods", anchor=False)
taxa_table(taxa)
