"""Running the audit from a page, and going through its findings."""

from functools import partial
from pathlib import Path

import streamlit as st

from woodcore.audit.findings import CHECKS, Audit, Finding, audit_file, last_audit
from woodcore.audit.reviewing import ACCEPTING, Review, accept, accept_groups, dismiss, review
from woodcore.catalog.memory import until_changed
from woodcore.curation.dealing import deal_afresh
from woodcore.jobs.runs import Run, run_in_use
from woodcore.loading import loading_library
from woodcore.review.cases import of_images
from woodcore.ui.forms import Bench
from woodcore.ui.gallery import collection_tile, gallery, paged_gallery
from woodcore.ui.progress import progress_bar
from woodcore.ui.review.entry import review_button
from woodcore.ui.specimens import open_record
from woodcore.ui.text import expected_failures, notice, one_page
from woodcore.workspace import Workspace

_PER_PAGE = 6
_PICTURES = 6
_IN_A_GROUP = 16


def current_audit(workspace: Workspace) -> Audit | None:
    file = audit_file(workspace)
    return _read(workspace.root, file.stat().st_mtime_ns) if file.exists() else None


@st.cache_resource(max_entries=2, show_spinner=False)
def _read(root: Path, written: int) -> Audit | None:
    return last_audit(Workspace(root))


@until_changed(1)
def _review(workspace: Workspace, written: int) -> Review:
    audit = _read(workspace.root, written)
    assert audit
    return review(workspace, audit)


def audit_button(workspace: Workspace, *, primary: bool) -> None:
    explained = "Runs the audit, which also suggests names and finds similar images."
    if st.button(
        "Look over the collection", type="primary" if primary else "secondary", help=explained
    ):
        with expected_failures():
            with progress_bar() as progress:
                progress("Starting", 0, 1)
                with loading_library:  # the other pages need no OpenCV
                    from woodcore.audit.running import run_audit

                run_audit(workspace, progress)
            st.rerun()


def findings(bench: Bench) -> None:
    audit = current_audit(bench.workspace)
    if audit is None:
        st.write(
            "The audit looks for doubtful labels, duplicates, poor images and good archetypes. "
            "It changes nothing by itself."
        )
        audit_button(bench.workspace, primary=True)
        return
    found = _review(bench.workspace, audit_file(bench.workspace).stat().st_mtime_ns)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.write(
            " · ".join(f"{CHECKS[check]}: {len(own):,}" for check, own in found.waiting.items())
        )
        audit_button(bench.workspace, primary=found.outdated)
    notice(
        *["The collection has changed since this audit."] * found.outdated,
        *audit.notes,
        tone="warning",
    )
    check = st.segmented_control(
        "Check",
        CHECKS,
        default="labels",
        required=True,
        format_func=CHECKS.__getitem__,
        label_visibility="collapsed",
        key="check",
    )
    st.caption(ACCEPTING[check] if found.waiting[check] else "Nothing is waiting here.")
    if check == "groups":
        _all_groups(bench, found.waiting[check])
    run = run_in_use(bench.workspace)
    for finding in one_page(found.waiting[check], _PER_PAGE, f"findings {check}"):
        with st.container(border=True):
            _finding(bench, finding, found, run)


def _all_groups(bench: Bench, groups: list[Finding]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(groups) > 1:
            label = f"Accept all {len(groups):,}"
            bench.button(label, partial(accept_groups, findings=groups), "accept groups")
        bench.button("Deal the splits afresh", deal_afresh, "deal afresh")
        st.caption("Deal afresh if merging has left too few specimens to test on.")


def _finding(bench: Bench, finding: Finding, found: Review, run: Run | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(finding.why, tone="plain")
        bench.button("Accept", partial(accept, finding=finding), f"accept {finding.id}")
        bench.button("Dismiss", partial(dismiss, finding=finding), f"dismiss {finding.id}")
        specimen = found.images[finding.images[0]]["specimen"]
        st.button(
            "Open the record", key=f"open {finding.id}", on_click=open_record, args=(specimen,)
        )
        if run:
            own, rank = [found.images[i] for i in finding.images], run.folder.settings.rank
            docket = of_images(CHECKS[finding.check], run, rank, own, finding.suggested)
            review_button("See why", docket, f"review {finding.id}", primary=False)
    if finding.check == "groups":  # a stranger may lie anywhere in a burst
        tiles = [collection_tile(found.images[image]) for image in finding.images]
        paged_gallery(bench.workspace, tiles, f"images of {finding.id}", _IN_A_GROUP, side=110)
        return
    if not finding.evidence:
        _pictures(bench, finding.images, found)
        return
    sides = {"In question": finding.images, "For comparison": finding.evidence}
    for column, (title, images) in zip(
        st.columns([1, 2], gap="medium"), sides.items(), strict=True
    ):
        with column:
            st.caption(title)
            _pictures(bench, images, found)


def _pictures(bench: Bench, images: list[str], found: Review) -> None:
    tiles = [collection_tile(found.images[image]) for image in images[:_PICTURES]]
    gallery(bench.workspace, tiles, side=150)
