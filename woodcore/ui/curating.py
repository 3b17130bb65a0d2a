"""The queue of flags and the tables of names on the Curate page."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from woodcore.curation import taxa as naming
from woodcore.curation.flags import STATES, UNRESOLVED, Flag
from woodcore.curation.records import specimen_title
from woodcore.ui.forms import Bench
from woodcore.ui.specimens import open_record
from woodcore.ui.tables import table
from woodcore.ui.text import one_page, signed
from woodcore.wording import counted, moment


def flag_queue(flags: Sequence[Flag]) -> None:
    counts = Counter(flag.state for flag in flags)
    states = st.pills(
        "State", STATES, selection_mode="multi", default=UNRESOLVED, key="flag states"
    )
    st.caption(" · ".join(f"{counts[state]} {state}" for state in STATES if counts[state]))
    chosen = [flag for flag in flags if flag.state in states]
    if not chosen:
        st.write(
            "No flag is waiting here. Raise one on a specimen's record, from the audit, or "
            "with M on the Annotate page."
        )
    for flag in one_page(chosen, 20, f"flags {states}"):
        specimen = flag.specimen
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            signed(
                f"{specimen_title(specimen)} · {specimen['taxon'] or 'no name'}: "
                f"{flag.reason}. {flag.text}",
                f"{flag.person}, {moment(flag.made)} · {flag.state} · "
                f"{counted(len(flag.comments), 'comment')}",
            )
            key = f"open {specimen['specimen']} {flag.id}"
            st.button("Open", key=key, on_click=open_record, args=(specimen["specimen"],))


def names(bench: Bench, taxa: Sequence[str], genera: Sequence[str]) -> None:
    renaming, aliases = st.columns(2, border=True)
    with renaming, bench.form("rename") as form:
        st.subheader("Rename or merge a wood", anchor=False)
        old = form.ask(st.selectbox, "Wood", taxa, None)
        new = form.ask(
            st.selectbox,
            "Its new name",
            taxa,
            None,
            accept_new_options=True,
            placeholder="Type one, or choose a wood to merge into",
        )
        keep = form.ask(
            st.checkbox, "Keep the old name as a synonym, so that later imports follow", True
        )
        form.button(
            "Rename",
            lambda draft: naming.rename_taxon(draft, old(), new() or "", keep_as_synonym=keep()),
        )
    with aliases:
        st.subheader("Synonyms and trade names", anchor=False)
        with bench.form("alias") as adding:
            name = adding.ask(st.text_input, "Name", placeholder="Such as African mahogany")
            kind = adding.ask(
                st.radio, "It is a", (naming.TRADE_NAME, naming.SYNONYM), horizontal=True
            )
            taxon = adding.ask(
                st.selectbox, "Of this wood or genus", sorted({*taxa, *genera}), None
            )
            adding.button(
                "Add the name", lambda draft: naming.add_alias(draft, name(), kind(), taxon())
            )
        if known := naming.list_aliases(bench.workspace):
            table([{"Name": own["name"], "Kind": own["kind"], "Of": own["taxon"]} for own in known])
            with bench.form("unalias") as removing:
                pairs = [(own["name"], own["taxon"]) for own in known]
                chosen = removing.ask(
                    st.selectbox, "Name to remove", pairs, format_func=" of ".join
                )
                removing.button("Remove it", lambda draft: naming.remove_alias(draft, *chosen()))
