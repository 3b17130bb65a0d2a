import streamlit as st

from woodcore.collection.importing import DEMO_TAKES_NO_IMAGES, save_import
from woodcore.ui import importing
from woodcore.ui.navigation import go_to
from woodcore.ui.progress import progress_bar
from woodcore.ui.session import current_workspace, demo_switch
from woodcore.ui.tables import taxa_table
from woodcore.ui.text import expected_failures, notice
from woodcore.wording import counted

workspace = current_workspace()
st.title("Import")
if workspace.synthetic:
    st.write(DEMO_TAKES_NO_IMAGES)
    demo_switch("import switch")
    st.stop()

if "import done" in st.session_state:
    notice(st.session_state["import done"])
    with st.container(horizontal=True):
        go_to("Train", "Train a model")
        go_to("Collection", "Look through the collection", primary=False)

st.write("Woodcore keeps its own copy of each image. Your files are never changed.")
examined = None
with expected_failures():
    examined = importing.choose_images(workspace)
sheet = importing.choose_sheet()
if examined is None:
    st.stop()
st.session_state.pop("import done", None)
options = importing.choose_options(examined)

st.header("What Woodcore understood", anchor=False)
summary = st.container()
if plan := importing.plan_with_offers(workspace, examined, sheet, options):
    with summary:
        importing.show_summary(plan)
    saving = st.container()
    taxa_table(plan.taxa())
    if saving.button("Save to the collection", type="primary"):
        with saving, progress_bar() as progress:
            save_import(workspace, plan, progress)
        skipped = f" Skipped {counted(len(plan.skipped), 'file')}." if plan.skipped else ""
        st.session_state["import done"] = f"Imported {counted(plan.new_images, 'image')}.{skipped}"
        importing.start_over()
        st.rerun()
