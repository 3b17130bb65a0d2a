"""The files of one run: what was frozen before it, and what it leaves."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

from woodcore.errors import WoodcoreError
from woodcore.files import write_atomically
from woodcore.learning.evidence import Limits
from woodcore.learning.manifest import ManifestRow, read_manifest, write_manifest
from woodcore.learning.recipes import Recipe
from woodcore.learning.weights import download
from woodcore.vocabulary import RANKS

FORMAT = 1


@dataclass(frozen=True)
class RunSettings:
    recipe: Recipe
    rank: str
    classes: list[dict[str, str]]
    """In the model's order: each class's name at the run's rank and those above it."""
    test_split: str
    left_out: dict[str, int]
    """The number of images not used, by reason."""
    kind: str
    plane: str
    filters: dict[str, list[str]]
    groups: list[str]
    """Taxa that are learnt as one class, such as 'Khaya + Swietenia'."""
    study: str | None
    """Shared by the runs that were queued together to fill a paper's tables."""
    device: str | None
    """None: the best that the computer has."""
    seed: int
    synthetic: bool
    created: str
    person: str
    versions: dict[str, str]
    keep_genus_only: bool = False
    corrected_after_dispute: int = 0
    """Test specimens that were renamed or left out after a model had disagreed with them."""
    fields_of_view: list[list[float]] = field(default_factory=list)
    """The usual width and height in µm of each main source's images, where its scale is known."""

    @property
    def ranks(self) -> tuple[str, ...]:
        return RANKS[RANKS.index(self.rank) :]

    @property
    def labels(self) -> list[str]:
        return [lineage[self.rank] for lineage in self.classes]


@dataclass(frozen=True)
class Calibration:
    held_out: Literal["specimens", "images", "nothing"]
    """What was kept from the heads whose scores set the temperature."""
    images: int
    temperature: float
    limits: Limits | None
    """None where nothing could be held out, and so no picture gets an answer."""


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @cached_property
    def settings(self) -> RunSettings:
        saved = json.loads((self.path / "settings.json").read_bytes())
        if saved.pop("format") > FORMAT:
            raise WoodcoreError(f"A newer Woodcore made {self.path.name}. Upgrade to open it.")
        return RunSettings(Recipe.from_json(saved.pop("recipe")), **saved)

    @cached_property
    def manifest(self) -> list[ManifestRow]:
        file = self.path / "manifest.csv"
        return _manifest(file, file.stat().st_mtime_ns, self.settings.created)

    @cached_property
    def calibration(self) -> Calibration:
        try:
            saved = json.loads((self.path / "calibration.json").read_bytes())
            limits = saved.pop("limits")
            return Calibration(**saved, limits=limits and Limits.from_json(limits))
        except (FileNotFoundError, ValueError, KeyError) as error:
            raise self.damaged() from error

    def damaged(self) -> WoodcoreError:
        return WoodcoreError(
            f"The model of {self.path.name} is missing or damaged. Train again, and put the new "
            "run in use."
        )

    @property
    def learnt_rows(self) -> list[ManifestRow]:
        return [row for row in self.manifest if row.use == "learn"]

    @property
    def validation_rows(self) -> list[ManifestRow]:
        return [row for row in self.manifest if row.use == "validate"]

    @property
    def test_rows(self) -> list[ManifestRow]:
        return [row for row in self.manifest if row.use == "test"]

    @property
    def weights(self) -> Path:
        return self.path / "model.safetensors"

    @property
    def references(self) -> Path:
        """The features of `learnt_rows`, and the means of their classes."""
        return self.path / "references.safetensors"

    @property
    def predictions(self) -> Path:
        """The evidence on each of `test_rows`, and the probabilities of patches cut from them."""
        return self.path / "predictions.safetensors"

    @property
    def given_weights(self) -> Path:
        """What training starts from, where that is not the hub's file."""
        return self.path / "start.safetensors"

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoint.safetensors"

    def starting_weights(self) -> Path:
        weights = self.settings.recipe.weights
        return (
            self.given_weights
            if weights.file or self.given_weights.exists()
            else download(weights.backbone)
        )

    def labels_of(self, rows: Sequence[ManifestRow]) -> list[int]:
        """Each row's place among the classes, or -1."""
        index_of = {label: index for index, label in enumerate(self.settings.labels)}
        return [index_of.get(row.label, -1) for row in rows]

    def tidy(self) -> None:
        """Remove what only an unfinished run needs."""
        for path in (self.given_weights, self.checkpoint):
            path.unlink(missing_ok=True)

    def freeze(self, settings: RunSettings, manifest: list[ManifestRow]) -> None:
        write_manifest(self.path / "manifest.csv", manifest)
        # Written last: a folder without it is not yet a run.
        self._write_json("settings.json", {"format": FORMAT, **asdict(settings)})

    def save_calibration(self, calibration: Calibration) -> None:
        self._write_json("calibration.json", asdict(calibration))

    def _write_json(self, name: str, content: object) -> None:
        write_atomically(self.path / name, json.dumps(content, indent=1).encode())


@lru_cache(maxsize=4)
def _manifest(file: Path, *version: object) -> list[ManifestRow]:
    """Shared, since each page finds its runs afresh and a large one takes a second to read."""
    return read_manifest(file)
