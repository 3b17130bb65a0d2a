"""A trained run. Only identifying and explaining load torch."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from woodcore.api.outcomes import Explanation, Results
from woodcore.collection.sheets import checked_scale
from woodcore.collection.sources import SourceFile, files_at, read_picture
from woodcore.evaluation.results import evaluate
from woodcore.explain.methods import find_method
from woodcore.jobs.runs import Run, finished_run
from woodcore.jobs.status import Status
from woodcore.learning.run_folder import RunFolder
from woodcore.loading import loading_library
from woodcore.progress import Progress
from woodcore.progress_bars import progress_bars
from woodcore.screening.identifications import Identification
from woodcore.screening.screener import Screener
from woodcore.workspace import Workspace

if TYPE_CHECKING:
    from woodcore.explain.explainer import Explainer
    from woodcore.screening.identifying import Identifier


class Model:
    """The network is loaded when it is first needed, and kept. Threads may share one."""

    def __init__(self, workspace: Workspace, run: Run) -> None:
        self.workspace, self.run = workspace, run

    def __repr__(self) -> str:
        return f"<Model: {self.run.description}>"

    def evaluate(self, source: str | None = None) -> Results:
        """The figures on its test images, or on those of one source."""
        return Results(evaluate(self._finished(), source))

    def identify(
        self,
        *paths: str | Path,
        claim: str | None = None,
        um_per_px: float | None = None,
        piece: bool = False,
        progress: Progress | None = None,
    ) -> pd.DataFrame:
        """A row for each file in images, folders or zips. Act on `answer`, never on `guess`."""
        screener = Screener(self.workspace, self._finished())
        claimed, files = screener.claim(claim), files_at(self.workspace, list(map(str, paths)))
        found = self.recognise(files, um_per_px=um_per_px, piece=piece, progress=progress)
        rows = [screener.screen(own, claimed).as_json() for own in found]
        for row in rows:
            guess = row["top"][0] if row["top"] else {}
            row |= {"guess": guess.get("taxon"), "probability": guess.get("probability")}
        first = ["file", "answer", "rank", "reason", "guess", "probability", "top"]
        return pd.DataFrame(rows, columns=[*first, "verdict", "verdict_reason", "cites"])

    def recognise(
        self,
        files: Sequence[SourceFile],
        *,
        um_per_px: float | None = None,
        piece: bool = False,
        progress: Progress | None = None,
    ) -> list[Identification]:
        """What `identify` is made from, with the pictures that a page or a case shows."""
        scale = None if um_per_px is None else checked_scale(um_per_px, "The picture")
        self.workspace.require("screen")
        run = self._finished()
        identifier = _identifier(run.folder.path, run.status)
        with progress_bars(progress) as report:
            return identifier.identify(files, report, um_per_px=scale, piece=piece)

    def explain(
        self,
        image: str | Path,
        *,
        method: str | None = None,
        taxon: str | None = None,
        against: str | None = None,
        check: bool = False,
        progress: Progress | None = None,
    ) -> Explanation:
        """Where it looks for `taxon`, or else its first guess. `check` tests that by deletion."""
        self.workspace.bounds_of(image)
        settings, content = self._finished().folder.settings, read_picture(str(image))
        find_method(settings.recipe, method)  # a mistake need not wait for torch

        with loading_library:
            from woodcore.explain.deletion import score_by_deletion
            from woodcore.explain.questions import Question

        look = self._explainer.look(content)
        taxon = taxon or settings.labels[look.probabilities.argmax()]
        question = Question.about(settings, method, taxon, against)
        heat, deletion = self._explainer.heat(look, question), None
        if check:
            with progress_bars(progress) as report:
                judge = partial(self._explainer.confidence, question)
                deletion = score_by_deletion(judge, look.sight, heat.cells, report)
        probability = float(look.probabilities[list(question.classes)].sum())
        return Explanation(taxon, against, probability, question.method, heat, deletion, content)

    @cached_property
    def _explainer(self) -> Explainer:
        with loading_library:
            from woodcore.explain.explainer import Explainer

        return Explainer(self._finished().folder, self.workspace.images)

    def _finished(self) -> Run:
        if not self.run.finished:
            self.run = finished_run(self.workspace, self.run.name)
        return self.run


@lru_cache(maxsize=2)
def _identifier(folder: Path, status: Status) -> Identifier:
    """Shared by everyone who uses that run."""
    with loading_library:
        from woodcore.screening.identifying import Identifier

    return Identifier(Run(RunFolder(folder), status))
