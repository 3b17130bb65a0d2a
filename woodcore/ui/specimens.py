"""A specimen's record on the Curate page."""

from collections.abc import Sequence

import streamlit as st

from woodcore.curation import determinations, regrouping
from woodcore.curation.features import features
from woodcore.curation.flags import REASONS, UNRESOLVED, Flag, comment_on, raise_flag, withdraw
from woodcore.curation.records import (
    MOST_FOUND,
    Record,
    find_specimens,
    read_record,
    specimen_title,
)
from woodcore.ui.forms import Bench
from woodcore.ui.gallery import collection_tile, paged_gallery
from woodcore.ui.history import show_history
from woodcore.ui.tables import table
from woodcore.ui.text import notice, signed, taxon_heading
from woodcore.wording import counted, moment


def open_record(specimen: str) -> None:
    st.session_state.update({"curate": "Specimens", "specimen": specimen, "search": ""})


def specimen_page(bench: Bench, flags: Sequence[Flag], taxa: Sequence[str]) -> None:
    search, choice = st.columns([2, 3])
    words = search.text_input(
        "Search",
        placeholder="Number, wood or file",
        key="search",
        on_change=lambda: st.session_state.pop("specimen", None),
    )
    found = find_specimens(bench.workspace, words, st.session_state.get("specimen"))
    if not found:
        st.write("No specimen matches.")
        return
    label = f"Specimen (the first {MOST_FOUND})" if len(found) >= MOST_FOUND else "Specimen"
    specimen = choice.selectbox(label, found, format_func=found.__getitem__, key="specimen")
    record = read_record(bench.workspace, specimen)
    about, acts = st.columns([3, 2], gap="large")
    with about:
        _about(bench, record)
        st.subheader("History", anchor=False)
        show_history(bench.workspace, record.subjects, f"history of {specimen}")
        for own in record.imports:
            name = f"as {own['written_name']}" if own["written_name"] else "without a name"
            signed(
                f"Imported {counted(own['images'], 'image')} {name}.",
                f"{own['person']}, {moment(own['made'])}",
            )
    with acts:
        unresolved = [
            f for f in flags if f.specimen["specimen"] == specimen and f.state in UNRESOLVED
        ]
        for flag in unresolved:
            with st.container(border=True):
                _discussion(bench, flag)
        with st.expander(
            "Resolve the flag" if unresolved else "Determine or exclude", bool(unresolved)
        ):
            _determining(bench, record, taxa)
        with st.expander("Flag it"):
            _flagging(bench, specimen)
        with st.expander("Number, merge or split"):
            _regrouping(bench, record)


def _about(bench: Bench, record: Record) -> None:
    summary = record.summary
    taxon_heading(summary["taxon"] or "No name")
    facts = [specimen_title(summary), counted(summary["images"], "image"), summary["split"]]
    notice(" · ".join(filter(None, facts)), tone="plain")
    if record.excluded:
        notice("It is excluded, and no run uses it.", tone="warning")
    elif any(image["flagged"] for image in record.images):
        notice("It stays out of new runs until its flag is resolved.", tone="warning")
    tiles = [collection_tile(image) for image in record.images]
    paged_gallery(bench.workspace, tiles, f"images of {summary['specimen']}", per_page=12, side=170)
    if record.fields:
        with st.expander("Fields from its sheet"):
            table(
                [{"Field": name, "Value": " | ".join(own)} for name, own in record.fields.items()]
            )
    if present := [
        features()[key].title for key, state in record.features.items() if state == "present"
    ]:
        notice(f"Seen with the lens. {'; '.join(present)}.", tone="plain")


def _discussion(bench: Bench, flag: Flag) -> None:
    specimen = flag.specimen["specimen"]
    signed(
        f"Flag: {flag.reason}. {flag.text}", f"{flag.person}, {moment(flag.made)} · {flag.state}"
    )
    for comment in flag.comments:
        signed(comment["text"], f"{comment['person']}, {moment(comment['made'])}")
    with bench.form(f"discuss {specimen} {flag.id}") as form:
        text = form.ask(st.text_area, "Comment", height="content")
        with st.container(horizontal=True):
            form.button(
                "Add the comment", lambda draft: comment_on(draft, specimen, flag.id, text())
            )
            form.button("Withdraw the flag", lambda draft: withdraw(draft, specimen, flag.id))


def _flagging(bench: Bench, specimen: str) -> None:
    with bench.form(f"flag {specimen}") as form:
        reason = form.ask(st.selectbox, "Reason", REASONS)
        text = form.ask(st.text_area, "What makes you doubt it", height="content")
        form.button("Raise the flag", lambda draft: raise_flag(draft, specimen, reason(), text()))


def _determining(bench: Bench, record: Record, taxa: Sequence[str]) -> None:
    specimen, taxon = record.summary["specimen"], record.summary["taxon"]
    with bench.form(f"determine {specimen}") as form:
        name = form.ask(
            st.selectbox,
            "New name",
            taxa,
            None,
            accept_new_options=True,
            placeholder="Choose or type, to re-determine",
        )
        by = form.ask(st.text_input, "Determined by")
        basis = form.ask(st.text_input, "Basis", placeholder="Such as thin sections, or a voucher")
        with st.container(horizontal=True):
            form.button(
                "Confirm",
                lambda draft: determinations.confirm(draft, specimen, taxon, by(), basis()),
            )
            form.button(
                "Re-determine",
                lambda draft: determinations.redetermine(
                    draft, specimen, name() or "", by(), basis()
                ),
            )
            if record.excluded:
                form.button("Let it back in", lambda draft: determinations.readmit(draft, specimen))
            else:
                form.button(
                    "Exclude", lambda draft: determinations.exclude(draft, specimen, basis())
                )


def _regrouping(bench: Bench, record: Record) -> None:
    specimen, files = record.summary["specimen"], {i["hash"]: i["file"] for i in record.images}
    with bench.form(f"number {specimen}") as form:
        left, right = st.columns(2)
        collection, number = (
            form.ask(left.text_input, "Collection"),
            form.ask(right.text_input, "Number"),
        )
        form.button(
            "Give it this number",
            lambda draft: _follow(regrouping.give_number(draft, specimen, number(), collection())),
        )
        if len(files) > 1:
            leaving = form.ask(
                st.multiselect,
                "Images of another piece of wood",
                files,
                format_func=files.__getitem__,
            )
            st.caption("They take the number above, if you give one.")
            form.button(
                "Split them off",
                lambda draft: regrouping.split_off(
                    draft, specimen, leaving(), number(), collection()
                ),
            )
    words = st.text_input(
        "Search for the same piece of wood",
        record.summary["taxon"] or "",
        key=f"twin of {specimen}",
    )
    others = {
        name: line
        for name, line in find_specimens(bench.workspace, words).items()
        if name != specimen
    }
    with bench.form(f"merge {specimen}") as form:
        into = form.ask(st.selectbox, "Merge into", others, None, format_func=others.__getitem__)
        form.button(
            "Merge", lambda draft: _follow(regrouping.merge(draft, specimen, into() or specimen))
        )


def _follow(specimen: str) -> None:
    st.session_state["specimen"] = specimen
