"""One tab's access to one queue, and the answers to what its viewer asks."""

import secrets
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from woodcore.annotation.events import save_events
from woodcore.annotation.items import describe_images, similar_images
from woodcore.annotation.layers import describe_layer
from woodcore.annotation.queues import QueueChoice, open_queue
from woodcore.audit.findings import Audit
from woodcore.catalog.connection import connect
from woodcore.curation.reviews import findings_of
from woodcore.explain.questions import Question
from woodcore.learning.originals import Original
from woodcore.progress import Progress
from woodcore.review.cases import Docket
from woodcore.review.comparisons import compare
from woodcore.review.cues import subjects_of, weigh
from woodcore.review.reliance import cue_in_words
from woodcore.review.witness import Witness
from woodcore.ui.viewer.errands import Errands
from woodcore.workspace import Workspace

Asked = dict[str, Any]
DESKS: WeakValueDictionary[str, Desk] = WeakValueDictionary()
_UNSEEN = 255


class Desk:
    """It ends with the Streamlit session that holds it."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.secret = workspace, secrets.token_urlsafe()
        self.answers: dict[str, Callable[[Asked], object]] = {
            "save": self._save,
            "layer": lambda asked: describe_layer(workspace, asked["image"]),
        }
        DESKS[self.secret] = self

    def _save(self, asked: Asked) -> object:
        return save_events(self.workspace, asked["events"])


class AnnotationDesk(Desk):
    def __init__(self, workspace: Workspace, choice: QueueChoice, audit: Audit | None) -> None:
        super().__init__(workspace)
        self.choice, self.audit = choice, audit
        self._queued: list[str] = []
        self.answers |= {"open": self._open, "items": self._items, "similar": self._similar}

    def _open(self, asked: Asked) -> object:
        queue = open_queue(self.workspace, self.choice, self.audit)
        self._queued = queue.images
        return {
            "length": len(queue.images),
            "start": queue.start,
            "marked": queue.marked,
            "total": queue.total,
        }

    def _items(self, asked: Asked) -> object:
        wanted = self._queued[asked["start"] : asked["end"]]
        return describe_images(self.workspace, wanted, self.audit)

    def _similar(self, asked: Asked) -> object:
        return similar_images(self.workspace, asked["image"], self.audit)

    def _save(self, asked: Asked) -> object:
        bookmark = (self.choice.key, asked["at"]) if asked.get("at") else None
        return save_events(self.workspace, asked["events"], bookmark)


class ReviewDesk(Desk):
    def __init__(self, workspace: Workspace, witness: Witness, docket: Docket) -> None:
        super().__init__(workspace)  # the witness is shared, and its workspace is nobody's own
        self.witness, self.docket = witness, docket
        self._cases = {case.image: case for case in docket.cases}
        self._originals: dict[str, Original] = {}
        errands = Errands()
        slow = {"comparison": self._compare, "map": self._map, "test": self._test}
        self.answers |= {"open": self._open, "items": self._items} | {
            name: partial(errands.run, work) for name, work in (slow | {"cues": self._cues}).items()
        }

    def _open(self, asked: Asked) -> object:
        """At the first image without a finding."""
        findings, total = self._findings(), len(self._cases)
        done = [image in findings for image in self._cases]
        start = 0 if all(done) else done.index(False)
        return {"length": total, "start": start, "marked": sum(done), "total": total}

    def _items(self, asked: Asked) -> object:
        cases = self.docket.cases[asked["start"] : asked["end"]]
        described = describe_images(self.workspace, [case.image for case in cases], None)
        findings = self._findings()
        for item, case in zip(described["items"], cases, strict=True):
            item |= {"reviewed": case.taxon, "finding": findings.get(case.image)}
            self._originals[case.image] = Original.of(item)
        return described

    def _findings(self) -> dict[str, str]:
        with connect(self.workspace) as catalog:
            return findings_of(catalog, self.docket.run)

    def _compare(self, asked: Asked, progress: Progress) -> object:
        image, case = self._originals[asked["image"]], self._cases[asked["image"]]
        return compare(self.witness, image, case, self.docket.rank, progress)

    def _map(self, asked: Asked, progress: Progress) -> object:
        heat = self.witness.heat(*self._question(asked), progress)
        levels = np.nan_to_num(np.rint(heat.cells * (_UNSEEN - 1)), nan=_UNSEEN).astype(np.uint8)
        return {
            "levels": b64encode(levels.tobytes()).decode(),
            "columns": levels.shape[1],
            "place": heat.place._asdict(),
            "remarks": heat.remarks(),
        }

    def _test(self, asked: Asked, progress: Progress) -> object:
        deletion = self.witness.deletion(*self._question(asked), progress)
        return {"better": deletion.better, "sentence": deletion.sentence()}

    def _cues(self, asked: Asked, progress: Progress) -> object:
        (subject,) = subjects_of(self.workspace, [asked["image"]], and_drawn=False)
        weighing = weigh(self.witness, subject, asked["method"], progress)
        lines = [cue_in_words(kind, cue) for kind, cue in weighing.cues.items()]
        return {"answer": weighing.answer, "lines": lines}

    def _question(self, asked: Asked) -> tuple[Original, Question]:
        settings = self.witness.run.folder.settings
        question = Question.about(settings, asked["method"], asked["taxon"], asked.get("against"))
        return self._originals[asked["image"]], question
