"""Why a run fails, and whether an anatomist would agree with it. It needs no Streamlit."""
