"""The images that an anatomist works through, in order."""

import json
import math
from dataclasses import asdict, dataclass, field

from woodcore.audit.findings import Audit
from woodcore.catalog import images
from woodcore.catalog.bookmarks import bookmarks
from woodcore.catalog.connection import connect
from woodcore.workspace import Workspace

QUEUES = {
    "unseen": "Not yet seen",
    "doubtful": "Most doubtful first",
    "unnamed": "Without a name",
    "all": "All",
}


@dataclass(frozen=True)
class QueueChoice:
    kind: str = "unseen"
    filters: dict[str, str] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return json.dumps(asdict(self), sort_keys=True)


@dataclass(frozen=True)
class Queue:
    """Fixed when it is opened, so that marking an image moves no other."""

    images: list[str]
    start: int
    marked: int
    """Of `total`, the images that pass the filters."""
    total: int


def last_choice(workspace: Workspace) -> QueueChoice:
    with connect(workspace) as catalog:
        return next((QueueChoice(**json.loads(key)) for key in bookmarks(catalog)), QueueChoice())


def open_queue(workspace: Workspace, choice: QueueChoice, audit: Audit | None = None) -> Queue:
    with connect(workspace) as catalog:
        found, stopped_at = (
            images.marks_of(catalog, choice.filters),
            bookmarks(catalog).get(choice.key),
        )
    if choice.kind == "unnamed":
        found = [(image, mark, named) for image, mark, named in found if not named]
    queued = [image for image, mark, _ in found if choice.kind != "unseen" or not mark]
    if choice.kind == "doubtful" and audit:
        doubts = {
            image: own.doubt for image, own in audit.opinions.items() if own.doubt is not None
        }
        queued.sort(key=lambda image: -doubts.get(image, -math.inf))
    start = queued.index(stopped_at) if stopped_at in queued else 0
    return Queue(queued, start, sum(bool(mark) for _, mark, _ in found), len(found))
