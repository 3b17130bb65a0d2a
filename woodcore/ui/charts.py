"""What the dashboard's charts share."""

import plotly.graph_objects as go
import streamlit as st

# Okabe and Ito's, which differ in any colour vision.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
BLUE, ORANGE = COLOURS[:2]
INK, GREY = "#2B2620", "#6A6052"


def show_chart(figure: go.Figure) -> None:
    figure.update_layout(margin={"l": 0, "r": 10, "t": 30, "b": 0}, dragmode=False)
    st.plotly_chart(figure, config={"displayModeBar": False})
