import streamlit as st

from woodcore.ui.forms import Bench
from woodcore.ui.history import lab_history
from woodcore.ui.session import current_workspace

workspace = current_workspace()
st.title("History")
Bench.at(workspace).outcome()
lab_history(workspace)
