"""Errors against expert expectation: the two trees, the mistakes, and editing the cladogram."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from woodcore.curation.look_alikes import set_look_alikes
from woodcore.evaluation.scoring import Scoring
from woodcore.review.cases import of_confusions
from woodcore.review.expectations import Group, expected_groups, judge_mistakes, names_within
from woodcore.review.trees import cladogram, confusion_tree
from woodcore.ui.charts import show_chart
from woodcore.ui.forms import Bench
from woodcore.ui.review.choosing import Chosen
from woodcore.ui.review.entry import review_button
from woodcore.ui.review.tanglegram import tanglegram
from woodcore.ui.tables import table
from woodcore.wording import counted

_MOST_WOODS_DRAWN = 60


def show(chosen: Chosen) -> None:
    bench, scoring = Bench.at(chosen.workspace), chosen.scoring
    bench.outcome()
    groups = expected_groups(chosen.workspace, chosen.run, scoring.rank)
    woods = _woods_to_draw(scoring)
    if len(woods) > 1 and scoring.rows:
        clustered = confusion_tree(chosen.evaluation, scoring.rank, woods)
        show_chart(tanglegram(cladogram(woods, groups), clustered))
        st.caption(
            "Left: woods on a thick blue branch are expected to be confused under a lens. Right: "
            "woods join sooner the more probability test images of one give to the other."
            + f" Only the {len(woods)} most confused woods are drawn."
            * (len(woods) < len(scoring.names))
        )
    else:
        st.write("The trees need test images, and two or more woods at this rank.")
    _mistakes(chosen, groups)
    _edit(bench, groups, sorted(set().union(*names_within(chosen.run, scoring.rank).values())))


def _woods_to_draw(scoring: Scoring) -> list[str]:
    involved: Counter[str] = Counter()
    for own in scoring.confusions():
        involved.update({own.truth: own.images, own.predicted: own.images})
    kept = set(sorted(scoring.names, key=lambda name: -involved[name])[:_MOST_WOODS_DRAWN])
    return [name for name in scoring.names if name in kept]


def _mistakes(chosen: Chosen, groups: Sequence[Group]) -> None:
    judged = judge_mistakes(chosen.scoring, groups)
    for title, expected in (
        ("Surprising mistakes", False),
        ("Mistakes an anatomist would also make", True),
    ):
        own = [one for one in judged if bool(one.expected_by) == expected]
        with st.container(horizontal=True, vertical_alignment="center"):
            images = counted(sum(one.confusion.images for one in own), "image")
            st.subheader(f"{title}: {images}", anchor=False)
            if own:
                confusions = [one.confusion for one in own]
                docket = of_confusions(title, chosen.run, chosen.scoring, confusions)
                review_button("Review them", docket, f"review {title}", primary=not expected)
        rows = [
            {"Label": one.confusion.truth, "Taken for": one.confusion.predicted}
            | {"Images": one.confusion.images}
            | ({"Expected by": _described(one.expected_by)} if one.expected_by else {})
            for one in own
        ]
        if rows:
            table(rows)


def _edit(bench: Bench, groups: Sequence[Group], names: list[str]) -> None:
    st.subheader("Edit the cladogram", anchor=False)
    st.caption("It belongs to the collection, so every run is judged against it.")
    joining, parting = st.columns(2, gap="large")
    with joining, bench.form("join look-alikes") as form:
        picked = form.ask(st.multiselect, "Species, genera or families that look alike", names)
        form.button("Join them", lambda draft: set_look_alikes(draft, picked(), alike=True))
    alike = {_described(group): group for group in groups if group.alike}
    if not alike:
        return
    with parting, bench.form("part look-alikes") as form:
        group = form.ask(st.selectbox, "A branch whose woods can be told apart", alike)
        form.button(
            "Take it away", lambda draft: set_look_alikes(draft, alike[group()].names, alike=False)
        )


def _described(group: Group) -> str:
    return f"{group.title} ({group.origin})"
