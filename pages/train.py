import streamlit as st

from woodcore.errors import WoodcoreError
from woodcore.evaluation.caveats import left_out_notes
from woodcore.jobs.launching import preview_run, train_in_background
from woodcore.jobs.runs import list_runs, run_in_use
from woodcore.jobs.selection import TrainOptions
from woodcore.learning.recipes import QUICK
from woodcore.ui.navigation import go_to
from woodcore.ui.runs import history, outcome, watch
from woodcore.ui.session import current_workspace
from woodcore.ui.text import notice
from woodcore.vocabulary import KINDS, PLANES, RANKS
from woodcore.wording import counted

workspace = current_workspace()
st.title("Train")
runs = list_runs(workspace)

if active := [run for run in runs if run.active]:
    with st.container(border=True):
        watch(active[0])
else:
    if runs:
        outcome(runs[-1])
    with st.container(border=True):
        st.subheader("A new model", anchor=False)
        st.write(QUICK.summary)
        summary = st.container()
        with st.expander("Options"):
            columns = st.columns(3)
            options = TrainOptions(
                rank=columns[0].selectbox("Learn to tell apart each", RANKS),
                plane=columns[1].selectbox("Plane", PLANES, None, placeholder="The commonest"),
                kind=columns[2].selectbox("Kind", KINDS, None, placeholder="The commonest"),
                keep_genus_only=st.checkbox(
                    "Keep woods known only to genus as classes of their own"
                ),
            )
        with summary:
            try:
                selection = preview_run(workspace, options)
            except WoodcoreError as error:
                notice(str(error))
                go_to("Import", "Import images")
            else:
                tested = sum(row.split == selection.test_split for row in selection.manifest)
                st.write(
                    f"It will learn {counted(len(selection.classes), 'wood')} from "
                    f"{counted(len(selection.manifest) - tested, 'image')}, and be tested on "
                    f"{tested:,} others."
                )
                notice(*left_out_notes(selection.left_out), tone="warning")
                if st.button("Start training", type="secondary" if runs else "primary"):
                    train_in_background(workspace, options)
                    st.rerun()

if ended := [run for run in runs if not run.active]:
    st.header("Runs", anchor=False)
    history(ended, run_in_use(workspace))
