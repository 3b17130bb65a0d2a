"""Slow answers. The viewer asks again until one is ready, and is told how far it has come."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from woodcore.progress import Progress
from woodcore.wording import progress_text

_WORKERS = ThreadPoolExecutor(4)
_PATIENCE_SECONDS = 0.4
_KEPT_SECONDS = 120

Work = Callable[[dict[str, Any], Progress], object]


class _Errand:
    def __init__(self, work: Work, asked: dict[str, Any]) -> None:
        self.words, self.asked_at = "Working", time.monotonic()
        self.outcome = _WORKERS.submit(work, asked, self._report)

    def _report(self, stage: str, done: int, total: int) -> None:
        self.words = progress_text(stage, done, total)


class Errands:
    def __init__(self) -> None:
        self._by_ticket: dict[str, _Errand] = {}

    def run(self, work: Work, asked: dict[str, Any]) -> object:
        now, ticket = time.monotonic(), asked["ticket"]
        for old, errand in list(self._by_ticket.items()):
            if now - errand.asked_at > _KEPT_SECONDS:  # its viewer has moved on
                self._by_ticket.pop(old, None)
        errand = self._by_ticket[ticket] = self._by_ticket.get(ticket) or _Errand(work, asked)
        errand.asked_at = now
        if wait([errand.outcome], _PATIENCE_SECONDS).not_done:
            return {"progress": errand.words}
        self._by_ticket.pop(ticket, None)
        return {"answer": errand.outcome.result()}
