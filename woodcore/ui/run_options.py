"""The form that says what a run is to be."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from woodcore.collection.browsing import names_to_choose_from
from woodcore.jobs.grouping import JOINER
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import Run
from woodcore.learning.recipes import RECIPES, Recipe
from woodcore.learning.settings import Setting, settings_of
from woodcore.ui.browsing import MOST_OFFERED
from woodcore.ui.text import typed_path
from woodcore.vocabulary import KINDS, PLANES, RANKS, RUN_FILTERS, UNKNOWN_FAMILY
from woodcore.workspace import Workspace

_DEVICES = {None: "The best there is", "cpu": "The processor"}


def choose_recipe() -> Recipe:
    name = st.selectbox("Recipe", RECIPES, format_func=lambda name: RECIPES[name].title, width=400)
    st.write(RECIPES[name].summary)
    return RECIPES[name]


def choose_images(
    workspace: Workspace, runs: Sequence[Run], rank: str | None = None
) -> TrainOptions:
    """With `rank`, that is not asked, and groups are of taxa at or above it."""
    names = names_to_choose_from(workspace)
    with st.expander("Which images and woods"):
        columns = st.columns(3)
        plane = columns[0].selectbox("Plane", PLANES, None, placeholder="The commonest")
        kind = columns[1].selectbox("Kind", KINDS, None, placeholder="The commonest")
        rank = rank or columns[2].selectbox("Learn to tell apart each", RANKS)
        filters = {
            name: column.multiselect(
                "Species" if name == "taxon" else name.capitalize(),
                names[name][:MOST_OFFERED],
                placeholder="All",
                accept_new_options=len(names[name]) > MOST_OFFERED,
            )
            for name, column in zip(RUN_FILTERS, st.columns(len(RUN_FILTERS)), strict=True)
        }
        keep = st.checkbox("Keep woods known only to genus as classes of their own")
        levels = ("taxon", "genus", "family")[RANKS.index(rank) :]
        groups = _choose_groups({name for level in levels for name in names[level]}, runs)
    return TrainOptions(
        rank=rank, plane=plane, kind=kind, keep_genus_only=keep, filters=filters, groups=groups
    )


def _choose_groups(taxa: set[str], runs: Sequence[Run]) -> list[str]:
    earlier = sorted({group for run in runs for group in run.folder.settings.groups})
    groups = (
        st.multiselect("Groups from earlier runs", earlier, placeholder="None") if earlier else []
    )
    made: list[str] = []
    while members := st.multiselect(
        f"Woods to learn as one class{f' ({len(made) + 1})' if made else ''}",
        sorted(taxa - {UNKNOWN_FAMILY}),
        placeholder="Such as Khaya and Swietenia",
    ):
        made.append(JOINER.join(members))
    return groups + made


def choose_settings(
    workspace: Workspace, recipe: Recipe, options: TrainOptions, *, in_study: bool = False
) -> TrainOptions:
    own = [setting for setting in settings_of(recipe) if not (in_study and setting.type is bool)]
    with st.container():  # even when empty, so that Advanced keeps its place and stays open
        values = {setting.name: _ask(setting, recipe) for setting in own if setting.type is bool}
    with st.expander("Advanced"):
        numbers = [setting for setting in own if setting.type is not bool]
        for start in range(0, len(numbers), 3):
            for setting, column in zip(numbers[start:], st.columns(3), strict=False):
                with column.container(gap=None):
                    values[setting.name] = _ask(setting, recipe)
        columns = [column.container(gap=None) for column in st.columns(3)]
        seed = columns[0].number_input("Seed", 0, 2**31)
        columns[0].caption("Another number gives another throw of the dice.")
        device = columns[1].selectbox("Device", _DEVICES, format_func=_DEVICES.__getitem__)
        columns[1].caption("Each device trains one run at a time.")
        weights = typed_path(
            columns[2].text_input("Folder of weights", placeholder="From huggingface.co")
        )
        columns[2].caption("For a computer without internet, or weights of your own.")
        if weights:
            workspace.bounds_of(weights)
        backbone = None
        if recipe.any_backbone:
            with st.container(gap=None):
                backbone = st.text_input("Network", placeholder=recipe.weights.backbone).strip()
                st.caption("Any network of the timm library, such as resnet18.a1_in1k.")
    return replace(
        options,
        recipe=recipe.name,
        settings=values,
        seed=seed,
        device=device,
        weights=weights or None,
        backbone=backbone or None,
    )


def _ask(setting: Setting, recipe: Recipe) -> Any:
    usual, key = getattr(recipe, setting.name), f"{recipe.name} {setting.name}"
    if setting.type is bool:
        return st.toggle(f"{setting.label}: {setting.explanation.lower()}", usual, key=key)
    least, most = setting.type(setting.least), setting.type(setting.most)
    shape: dict[str, Any] = (
        {"format": "%g", "step": usual / 10 or 0.01} if setting.type is float else {}
    )
    value = st.number_input(setting.label, least, most, usual, key=key, **shape)
    st.caption(setting.explanation)
    return value
