"""Opening the catalog costs more than a small change, so those that wait share one turn."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from threading import Condition

from woodcore.catalog.connection import Connection, connect
from woodcore.workspace import Workspace


class Pool[Job, Outcome]:
    """`work` does several jobs in one transaction. No job is answered before that is committed."""

    def __init__(self, work: Callable[[Connection, Sequence[Job]], list[Outcome]]) -> None:
        self._work, self._turn = work, Condition()
        self._waiting: dict[Path, list[tuple[Job, Future[Outcome]]]] = {}
        self._busy: set[Path] = set()

    def run(self, workspace: Workspace, job: Job) -> Outcome:
        root, outcome = workspace.root, Future[Outcome]()
        with self._turn:
            self._waiting.setdefault(root, []).append((job, outcome))
            self._turn.wait_for(lambda: outcome.done() or root not in self._busy)
            if outcome.done():
                return outcome.result()
            self._busy.add(root)
            batch = self._waiting.pop(root)
        try:
            self._do(workspace, batch)
        finally:
            with self._turn:
                self._busy.remove(root)
                self._turn.notify_all()
        return outcome.result()

    def _do(self, workspace: Workspace, batch: Sequence[tuple[Job, Future[Outcome]]]) -> None:
        try:
            with connect(workspace) as catalog:
                outcomes = self._work(catalog, [job for job, _ in batch])
        except Exception as error:
            if len(batch) == 1:
                batch[0][1].set_exception(error)
                return
            for alone in batch:  # one person's fault must not fail the others
                self._do(workspace, [alone])
            return
        for (_, future), outcome in zip(batch, outcomes, strict=True):
            future.set_result(outcome)
