import streamlit as st

from woodcore.catalog.images import with_field_filters
from woodcore.collection.browsing import browse
from woodcore.ui import browsing
from woodcore.ui.exporting import export_form
from woodcore.ui.forms import Bench
from woodcore.ui.gallery import collection_tile, gallery
from woodcore.ui.navigation import go_to
from woodcore.ui.session import current_workspace
from woodcore.ui.tables import taxa_table
from woodcore.wording import counted

workspace = current_workspace()
st.title("Collection")
bench = Bench.at(workspace)
bench.outcome()
plain, fields = browsing.chosen_filters(), browsing.chosen_fields()
filters = with_field_filters(plain, fields)
page_key = f"page of {filters}"  # so each new filter starts on page 1
view = browse(workspace, filters, st.session_state.get(page_key, 1))
held = view.holdings
if not held.images and not any(filters.values()):
    st.write("There are no images yet.")
    go_to("Import", "Import images")
    st.stop()

browsing.filter_boxes(view.choices)
browsing.field_boxes(workspace, view.fields)
specimens = f", from {counted(held.specimens, 'known specimen')}" if held.specimens else ""
st.write(f"{counted(held.images, 'image')} of {counted(held.taxa, 'wood')}{specimens}")
if not held.images:
    st.stop()

pictures, counts, export, *disputes = st.tabs(
    ["Images", "Counts per wood", "Export", *["Two names"] * bool(view.disputes)]
)
with pictures:
    st.pagination(view.pages, key=page_key)
    gallery(workspace, [collection_tile(image) for image in view.images])
with counts:
    taxa_table(view.taxa)
    browsing.family_editor(workspace, view.taxa)
with export:
    export_form(workspace, {**plain, "fields": fields})
for tab in disputes:
    with tab:
        browsing.dispute_list(bench, view.disputes)
