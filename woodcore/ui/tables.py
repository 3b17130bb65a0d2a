"""Tables of taxa. A data frame's cells are drawn as plain text."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from woodcore.catalog.connection import Row
from woodcore.evaluation.metrics import ClassFigures
from woodcore.evaluation.scoring import Scoring

_MOST_ROWS_UNSCROLLED = 25


def table(rows: Sequence[Row], **columns: object) -> None:
    fits = len(rows) <= _MOST_ROWS_UNSCROLLED
    st.dataframe(
        pd.DataFrame(rows),
        hide_index=True,
        height="content" if fits else 640,
        column_config=columns,  # type: ignore[arg-type]
        placeholder="–",
    )


def taxa_table(taxa: Sequence[Row]) -> None:
    rows = [
        {
            "Wood": taxon["taxon"] or "No name",
            "Family": taxon["family"],
            "Images": taxon["images"],
            "Specimens": taxon["specimens"] or None,
            "Written as": "" if taxon["written_as"] == taxon["taxon"] else taxon["written_as"],
        }
        for taxon in taxa
    ]
    most = max(taxon["images"] for taxon in taxa)
    table(rows, Images=st.column_config.ProgressColumn(format="%d", min_value=0, max_value=most))


def class_table(scoring: Scoring, classes: Sequence[ClassFigures]) -> None:
    rows = [
        {
            scoring.rank.capitalize(): name,
            "Test images": own.images,
            "Specimens": own.specimens,
            "Recall": 100 * own.recall.value if own.recall else None,
            "95% interval": (own.recall.interval if own.recall else "untested"),
            "Precision": None if own.precision is None else 100 * own.precision,
            "F1": None if own.f1 is None else 100 * own.f1,
        }
        for name, own in zip(scoring.names, classes, strict=True)
    ]
    share = st.column_config.NumberColumn(format="%.1f%%")
    bar = st.column_config.ProgressColumn(format="%.1f%%", min_value=0, max_value=100)
    table(rows, Recall=bar, Precision=share, F1=share)
