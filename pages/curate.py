import streamlit as st

from woodcore.collection.browsing import names_to_choose_from
from woodcore.curation.flags import list_flags
from woodcore.ui import auditing, curating
from woodcore.ui.forms import Bench
from woodcore.ui.listings import cites_listings
from woodcore.ui.navigation import stop_if_empty
from woodcore.ui.session import current_workspace
from woodcore.ui.specimens import specimen_page

workspace = current_workspace()
st.title("Curate")
stop_if_empty(workspace)
bench = Bench.at(workspace)
st.session_state.setdefault("curate", "Flags")
tabs = ["Flags", "Specimens", "Audit", "Names", "CITES"]
tab = st.segmented_control("Tab", tabs, required=True, key="curate", label_visibility="collapsed")
bench.outcome()

if tab == "Flags":
    curating.flag_queue(list_flags(workspace))
elif tab == "Specimens":
    specimen_page(bench, list_flags(workspace), names_to_choose_from(workspace)["taxon"])
elif tab == "Audit":
    auditing.findings(bench)
elif tab == "Names":
    names = names_to_choose_from(workspace)
    curating.names(bench, names["taxon"], names["genus"])
else:
    cites_listings(bench)
