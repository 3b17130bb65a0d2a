"""The one folder that holds a collection and its runs."""

import getpass
import os
from dataclasses import dataclass
from pathlib import Path

from woodcore.access import register, roles
from woodcore.errors import WoodcoreError
from woodcore.files import write_atomically
from woodcore.vocabulary import SYNTHETIC_NOTICE

WORKSPACE_VARIABLE = "WOODCORE_WORKSPACE"
DEMO_VARIABLE = "WOODCORE_DEMO"


@dataclass(frozen=True)
class Workspace:
    """No path is stored in it, so the folder can be moved."""

    root: Path
    user: str | None = None
    """Who is signed in. None for whoever may open the folder itself, and so may do anything."""

    @classmethod
    def locate(cls, folder: str | Path | None = None) -> Workspace:
        workspace = cls(cls.chosen_folder(folder))
        workspace._refuse_foreign_folder()
        return workspace

    @staticmethod
    def chosen_folder(folder: str | Path | None) -> Path:
        """The given folder, else the one in the environment, else ~/Woodcore/collection."""
        chosen = folder or os.environ.get(WORKSPACE_VARIABLE) or "~/Woodcore/collection"
        return Path(chosen).expanduser().resolve()

    @property
    def has_sign_in(self) -> bool:
        return register.has_sign_in(self.root)

    @property
    def account(self) -> register.Account | None:
        """Read afresh, so that a page drawn earlier has no rights that its person has lost."""
        return None if self.user is None else register.read_register(self.root).find(self.user)

    @property
    def person(self) -> str:
        """Whom the history names."""
        try:
            return self.user or getpass.getuser()
        except KeyError, OSError:  # a container's user may have no name
            return "unknown"

    def may(self, right: roles.Right) -> bool:
        if self.user is None:
            return True
        account = self.account
        return account is not None and roles.gives(account.roles, right)

    def require(self, right: roles.Right) -> None:
        if not self.may(right):
            raise roles.refusal(right)

    def bounds_of(self, path: str | Path) -> Path | None:
        """The allowed folder that a path to be read lies in. None if its person may go anywhere."""
        if self.may("administer"):
            return None
        plain = Path(path).is_absolute() and ".." not in Path(path).parts and "\0" not in str(path)
        for folder in register.read_register(self.root).folders if self.account else ():
            if plain and Path(path).resolve().is_relative_to(folder):
                return Path(folder)
        raise roles.NotAllowed(
            "Only an administrator may name that path on the server. Upload the files, or ask for "
            "their folder to be allowed."
        )

    def path_to_write(self, path: str | Path) -> Path:
        self.require("administer")
        place = Path(path).expanduser()
        if place.resolve().is_relative_to(self.root):
            raise WoodcoreError(f"{path} lies inside the workspace. Name another place.")
        return place

    @property
    def format_mark(self) -> Path:
        return self.root / "workspace.json"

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
