"""What the API returns. Each shows as its summary, and holds DataFrames and figures."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from PIL import Image

from woodcore.collection.planning import ImportPlan
from woodcore.collection.reader import read_image
from woodcore.collection.updating import Change, Update
from woodcore.errors import WoodcoreError
from woodcore.evaluation.results import Evaluation
from woodcore.evaluation.scoring import Scoring
from woodcore.explain.methods import Method
from woodcore.exports.records import prediction_table
from woodcore.wording import chance, counted

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from woodcore.explain.deletion import Deletion
    from woodcore.explain.heat import Heat


@dataclass(frozen=True, repr=False)
class Imported:
    plan: ImportPlan

    def __repr__(self) -> str:
        skipped = [f"Skipped {counted(len(self.plan.skipped), 'file')}."] * bool(self.plan.skipped)
        return "\n".join([self.plan.summary(), *skipped, *self.notes])

    @property
    def count(self) -> int:
        """Of the images that are new."""
        return self.plan.new_images

    @property
    def notes(self) -> list[str]:
        return self.plan.notes

    @property
    def taxa(self) -> pd.DataFrame:
        return pd.DataFrame(self.plan.taxa())

    @property
    def skipped(self) -> pd.DataFrame:
        return pd.DataFrame(self.plan.skipped, columns=["file", "reason"])


@dataclass(frozen=True, repr=False)
class Updated:
    plan: Update

    def __repr__(self) -> str:
        return "\n".join([f"{counted(len(self.plan.changes), 'change')}.", *self.notes])

    @property
    def notes(self) -> list[str]:
        return self.plan.notes

    @property
    def changes(self) -> pd.DataFrame:
        return pd.DataFrame(self.plan.changes, columns=Change._fields)


@dataclass(frozen=True, repr=False)
class Results:
    evaluation: Evaluation

    def __repr__(self) -> str:
        return "\n".join([str(self.summary), *self.caveats])

    @property
    def caveats(self) -> list[str]:
        """Read these before trusting the figures."""
        return self.evaluation.caveats

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each rank. `low` and `high` bound the accuracy's 95% interval."""
        figures, ranks = self.evaluation.as_json(), self.evaluation.run.folder.settings.ranks
        rows = [figures[rank] for rank in ranks]
        for row in rows:
            row["low"], row["high"] = row.get("intervals", {}).get("accuracy", (None, None))
        columns = ["accuracy", "low", "high", "precision", "recall", "f1", "n", "specimens"]
        return pd.DataFrame(rows, pd.Index(ranks, name="rank"), columns)

    @property
    def predictions(self) -> pd.DataFrame:
        return prediction_table(self.evaluation)

    def classes(self, rank: str | None = None) -> pd.DataFrame:
        """A row for each class. An untested one has no recall."""
        rows = self.evaluation.as_json()[self._at(rank).rank].get("classes", [])
        columns = ["taxon", "n", "specimens", "recall", "precision", "f1"]
        return pd.DataFrame(rows, columns=columns).set_index("taxon")

    def confusion(self, rank: str | None = None) -> pd.DataFrame:
        """Counts, with a row for each label and a column for each first guess."""
        scoring = self._at(rank)
        return pd.DataFrame(scoring.matrix, scoring.names, scoring.names)

    def confusion_figure(self, rank: str | None = None) -> go.Figure:
        from woodcore.reports.matrix import confusion_figure

        return confusion_figure(self._at(rank), shares=False)

    def _at(self, rank: str | None) -> Scoring:
        if rank not in (None, *(ranks := self.evaluation.run.folder.settings.ranks)):
            raise WoodcoreError(f"This model's ranks are {', '.join(ranks)}, not {rank}.")
        return self.evaluation.at(rank)


@dataclass(frozen=True, repr=False)
class Explanation:
    taxon: str
    against: str | None
    probability: float
    method: Method
    heat: Heat
    deletion: Deletion | None
    content: bytes

    def __repr__(self) -> str:
        return "\n".join([f"{self.title}.", *self.remarks])

    @property
    def title(self) -> str:
        rather = f" rather than {self.against}" if self.against else ""
        return f"{self.method.title} for {self.taxon} ({chance(self.probability)}){rather}"

    @property
    def remarks(self) -> list[str]:
        return [*self.heat.remarks(), *([self.deletion.sentence()] if self.deletion else [])]

    @property
    def picture(self) -> Image.Image:
        """The upright image with the map over it."""
        return self.heat.over(read_image(self.content))

    @property
    def values(self) -> np.ndarray:
        """The map, as height × width from 0 to 1."""
        return self.heat.full_size()[0]
