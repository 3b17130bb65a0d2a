"""Forms whose buttons make a decision, as of the page that the person was looking at."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from woodcore.catalog.decisions import Viewpoint
from woodcore.curation.deciding import Draft, Stale, apply_anyway, current_version, deciding, undo
from woodcore.curation.records import held_decisions
from woodcore.errors import WoodcoreError, describe
from woodcore.ui.session import page_id
from woodcore.ui.text import notice
from woodcore.workspace import Workspace


@dataclass(frozen=True)
class Bench:
    """Buttons act in callbacks, which run even when their form is no longer on the page."""

    workspace: Workspace
    viewpoint: Viewpoint

    @classmethod
    def at(cls, workspace: Workspace) -> Bench:
        """Make it before reading anything that the page shows."""
        return cls(workspace, Viewpoint(page_id(), current_version(workspace)))

    def button(self, label: str, decide: Callable[[Draft], object], key: str) -> None:
        st.button(label, key=key, on_click=self.attempt, args=(decide,))

    @contextmanager
    def form(self, name: str) -> Iterator[Form]:
        own = f"{name} {st.session_state.get(f'uses of {name}', 0)}"
        with st.form(own, border=False, enter_to_submit=False):
            yield Form(self, name, own)

    def attempt(self, decide: Callable[[Draft], object], form: str | None = None) -> None:
        """What was typed stays in the form unless the decision was saved."""
        try:
            with deciding(self.workspace, self.viewpoint) as draft:
                decide(draft)
        except (WoodcoreError, OSError) as error:
            st.session_state["outcome"] = describe(error), None
            if not isinstance(error, Stale):
                return
        else:
            st.session_state["outcome"] = draft.summary, draft.decision
        st.session_state[f"uses of {form}"] = st.session_state.get(f"uses of {form}", 0) + 1

    def outcome(self) -> None:
        """How the last decision went, and those that are held back."""
        with st.container():
            words, decision = st.session_state.pop("outcome", ("", None))
            if words:
                with st.container(horizontal=True, vertical_alignment="center"):
                    notice(words, tone="info" if decision else "error")
                    if decision:
                        st.button(
                            "Undo",
                            key="undo the last",
                            on_click=try_to,
                            args=(partial(undo, self.workspace, decision),),
                        )
            for held in held_decisions(self.workspace):
                with st.container(horizontal=True, vertical_alignment="center"):
                    notice(
                        f"Held back, since another change came first. "
                        f"{held['person']}: {held['summary']}",
                        tone="warning",
                    )
                    for label, act in (("Apply it anyway", apply_anyway), ("Drop it", undo)):
                        settle = partial(act, self.workspace, held["decision"])
                        st.button(
                            label,
                            key=f"{label} {held['decision']}",
                            on_click=try_to,
                            args=(settle,),
                        )


@dataclass(frozen=True)
class Form:
    bench: Bench
    name: str
    key: str

    def ask(
        self, widget: Callable[..., object], label: str, *given: Any, **options: Any
    ) -> Callable[[], Any]:
        """Draws the widget. The result reads it once a button has been pressed."""
        key = f"{self.key} {label}"
        widget(label, *given, key=key, **options)
        return lambda: st.session_state[key]

    def button(self, label: str, decide: Callable[[Draft], object]) -> None:
        st.form_submit_button(label, on_click=self.bench.attempt, args=(decide, self.name))


def try_to(act: Callable[[], object]) -> None:
    """For a callback. A failure shows in `Bench.outcome`."""
    try:
        act()
    except (WoodcoreError, OSError) as error:
        st.session_state["outcome"] = describe(error), None
