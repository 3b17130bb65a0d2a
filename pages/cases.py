import streamlit as st

from woodcore.screening.cases import find_case, list_cases
from woodcore.ui.cases import case_list, show_case
from woodcore.ui.navigation import go_to
from woodcore.ui.session import current_workspace

workspace = current_workspace()
st.title("Cases")
if (number := st.query_params.get("case", "")).isdecimal():
    show_case(workspace, find_case(workspace, int(number)))
elif cases := list_cases(workspace):
    case_list(cases)
else:
    st.write("No screening has been kept as a case yet.")
    go_to("Identify", "Screen a piece of wood")
