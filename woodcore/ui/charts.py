"""What the dashboard's charts share."""

import plotly.graph_objects as go
import streamlit as st


def show_chart(figure: go.Figure) -> None:
    figure.update_layout(margin={"l": 0, "r": 10, "t": 30, "b": 0}, dragmode=False)
    st.plotly_chart(figure, config={"displayModeBar": False})
