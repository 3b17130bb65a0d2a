import streamlit as st

from woodcore.jobs.runs import list_runs, run_to_identify_with
from woodcore.screening.screener import Screener
from woodcore.ui.identifying import ask_scale, identify, show_results
from woodcore.ui.navigation import stop_without_model
from woodcore.ui.pictures import choose_pictures
from woodcore.ui.session import current_workspace
from woodcore.ui.text import notice

workspace = current_workspace()
st.title("Identify")
stop_without_model(list_runs(workspace), "There is no model to identify with yet.")

run = run_to_identify_with(workspace)
notice(f"With {run.description}. Take pictures as the collection's were taken.", tone="plain")
with st.container(horizontal=True, vertical_alignment="bottom"):
    claimed = st.text_input(
        "Name on the manifest, if any", placeholder="Scientific or trade name", width=340
    )
    scale = ask_scale(run)
    piece = st.checkbox("The pictures show one piece of wood")
chosen = choose_pictures(workspace, run)
screener = Screener(workspace, run)
claim = screener.claim(claimed)
found = identify(workspace, run, chosen, scale, piece)
show_results(screener, [screener.screen(own, claim) for own in found])
