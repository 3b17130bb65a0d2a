import streamlit as st

from woodcore.curation.marking import archetypes_of_classes
from woodcore.jobs.runs import finished_runs, run_to_identify_with
from woodcore.ui.identifying import choose_pictures, identifier, show_identification
from woodcore.ui.navigation import go_to
from woodcore.ui.runs import describe_run
from woodcore.ui.session import current_workspace
from woodcore.ui.text import notice

workspace = current_workspace()
st.title("Identify")
if not finished_runs(workspace):
    st.write("There is no model to identify with yet.")
    go_to("Train", "Train a model")
    st.stop()

run = run_to_identify_with(workspace)
notice(
    f"With {describe_run(run)}. Take the picture as the collection's were taken. It is not added "
    "to the collection.",
    tone="plain",
)
pictures = choose_pictures(workspace, run)
references = archetypes_of_classes(workspace, run.folder.manifest, run.folder.settings.rank)
model = identifier(run)  # loads while the person looks for a picture
for picture, result in zip(pictures, model.identify(pictures), strict=True):
    show_identification(workspace, picture, result, references)
if pictures:
    st.caption(
        "Beside each name are its archetypes, or else its most similar images. The model knows "
        "only the woods that it has learnt, so this is a lead and not a determination."
    )
