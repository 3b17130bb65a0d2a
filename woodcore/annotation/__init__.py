"""What the Annotate page asks for and sends back. It needs no Streamlit."""
