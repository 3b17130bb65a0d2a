"""The one folder that holds a collection and its runs."""

import os
from dataclasses import dataclass
from pathlib import Path

from woodcore.errors import WoodcoreError
from woodcore.files import write_atomically
from woodcore.vocabulary import SYNTHETIC_NOTICE

WORKSPACE_VARIABLE = "WOODCORE_WORKSPACE"
DEMO_VARIABLE = "WOODCORE_DEMO"


@dataclass(frozen=True)
class Workspace:
    """Paths only, and none is stored, so the folder can be moved."""

    root: Path

    @classmethod
    def locate(cls, folder: str | Path | None = None) -> Workspace:
        """The given folder, else the one in the environment, else ~/Woodcore/collection."""
        chosen = folder or os.environ.get(WORKSPACE_VARIABLE) or "~/Woodcore/collection"
        workspace = cls(Path(chosen).expanduser().resolve())
        workspace._refuse_foreign_folder()
        return workspace

    @property
    def catalog(self) -> Path:
        return self.root / "catalog.duckdb"

    @property
    def images(self) -> Path:
        return self.root / "images"

    @property
    def cache(self) -> Path:
        return self.root / "cache"

    def run_cache(self, run: str) -> Path:
        return self.cache / "runs" / run

    @property
    def runs(self) -> Path:
        return self.root / "runs"

    @property
    def synthetic_mark(self) -> Path:
        return self.root / "SYNTHETIC.txt"

    @property
    def synthetic(self) -> bool:
        return self.synthetic_mark.exists()

    def mark_synthetic(self) -> None:
        if self.synthetic:
            return
        if self.catalog.exists():
            raise WoodcoreError(
                f"{self.root} holds a collection of your own, and the demo is never mixed into "
                "one. Name a new folder."
            )
        write_atomically(self.synthetic_mark, f"{SYNTHETIC_NOTICE}\n".encode())

    def _refuse_foreign_folder(self) -> None:
        if self.root.is_file():
            raise WoodcoreError(f"{self.root} is a file. Name a folder as the workspace.")
        taken = [path.name for path in (self.images, self.cache, self.runs) if path.exists()]
        if taken and not self.catalog.exists():
            raise WoodcoreError(
                f"{self.root} has a folder called {taken[0]} but no {self.catalog.name}, so it "
                "is not a workspace. Name a new folder as the workspace, or put the catalog back."
            )
