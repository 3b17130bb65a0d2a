"""Marking the parts of one file's name."""

from collections.abc import Sequence

import streamlit as st

from woodcore.collection.file_names import NamePattern, parts_of
from woodcore.ui.importing.keys import key
from woodcore.ui.tables import table
from woodcore.vocabulary import NAME_ROLES

_MOST_EXAMPLES, _ROWS_SHOWN = 200, 6


def mark_parts(paths: Sequence[str]) -> NamePattern | None:
    if not st.toggle("Take the wood or the specimen from the file names", key=key("parts")):
        return None
    names = list(dict.fromkeys(path.rpartition("/")[2] for path in paths))
    example = st.selectbox("An example", _spread(names, _MOST_EXAMPLES), key=key("example"))
    # Pills are told apart by their labels, so equal parts get unseen spaces.
    labels = [part.group() + "\u200b" * place for place, part in enumerate(parts_of(example))]
    places = {}
    for role in NAME_ROLES:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(role.capitalize(), width=90)
            marked = st.pills(
                role.capitalize(),
                range(len(labels)),
                format_func=labels.__getitem__,
                selection_mode="multi",
                key=key(f"{role} in {example}"),
                label_visibility="collapsed",
            )
        if marked:
            places[role] = min(marked), max(marked)
    if not places:
        st.caption("Click the parts that give each. The other files are then read in the same way.")
        return None
    pattern = NamePattern.marked(example, places)
    table(
        [
            {"File": name}
            | {role.capitalize(): (pattern.read(name) or {}).get(role) for role in places}
            for name in _spread(names, _ROWS_SHOWN)
        ]
    )
    return pattern


def _spread(names: Sequence[str], most: int) -> list[str]:
    return list(names[:: -(-len(names) // most)])
