"""The table of CITES listings on the Curate page."""

from functools import partial

import streamlit as st

from woodcore.catalog.connection import connect
from woodcore.collection.tables import SHEET_SUFFIXES
from woodcore.screening.cites import bundled_table, table_in
from woodcore.screening.cites_exports import date_in_name, read_export, replace_table
from woodcore.ui.forms import Bench
from woodcore.ui.tables import table
from woodcore.ui.text import notice


def cites_listings(bench: Bench) -> None:
    with connect(bench.workspace) as catalog:
        cites = table_in(catalog)
    notice(
        f"This is {cites.title}: {cites.origin}. Listings change: keep it up to date.", tone="plain"
    )
    with st.expander("Replace it"):
        upload = st.file_uploader(
            "An export of all plants from Species+ or the CITES Checklist", list(SHEET_SUFFIXES)
        )
        if upload:
            day = st.date_input(
                "Downloaded on", date_in_name(upload.name), max_value="today", width=200
            )
            read = partial(read_export, upload.name, upload.getvalue(), day)
            bench.button("Use this table", lambda draft: replace_table(draft, read()), "new cites")
        if cites != bundled_table():
            bench.button(
                "Go back to Woodcore's own", partial(replace_table, table=None), "own cites"
            )
    table(
        [
            {
                "Taxon": own.taxon,
                "Appendix": own.appendix,
                "Scope": own.scope,
                "Annotation": own.annotation,
                "Covers": cites.covers.get(own.annotation, ""),
            }
            for own in cites.listings
        ],
        Scope=st.column_config.TextColumn(width="medium"),
    )
