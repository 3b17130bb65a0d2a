"""The accounts of a workspace. They lie in a file of their own, since every request reads them."""

import json
import secrets
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock

from woodcore.errors import WoodcoreError
from woodcore.files import replacing

FILE = "accounts.json"


@dataclass
class Account:
    name: str
    roles: list[str]
    password: str | None = None
    """An argon2 hash. None for someone who signs in at the institution's provider."""
    stamp: str = field(default_factory=secrets.token_hex)
    """In each of its sessions, so that a new one ends them all."""


@dataclass
class Register:
    accounts: dict[str, Account] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)
    """On the server. People who are no administrators may take pictures from these."""
    secret: str = field(default_factory=secrets.token_hex)
    log: list[dict[str, Any]] = field(default_factory=list)

    def find(self, name: str) -> Account | None:
        return self.accounts.get(key_of(name))

    def note(self, person: str, summary: str) -> None:
        self.log.append({"person": person, "made": time.time(), "summary": summary})


def key_of(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def has_sign_in(root: Path) -> bool:
    return (root / FILE).exists()


def read_register(root: Path) -> Register:
    """Empty until sign-in is set up."""
    try:
        saved = json.loads((root / FILE).read_bytes())
        accounts = {key: Account(**own) for key, own in saved.pop("accounts").items()}
        return Register(accounts, **saved)
    except FileNotFoundError:
        return Register()
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise WoodcoreError(
            f"The workspace's {FILE} is damaged. Put back the one from a backup, or delete it and "
            "add the accounts again."
        ) from error


@contextmanager
def changing(root: Path) -> Iterator[Register]:
    root.mkdir(parents=True, exist_ok=True)
    with FileLock(root / "accounts.lock"):
        yield (register := read_register(root))
        with replacing(root / FILE, private=True) as stream:
            stream.write(json.dumps(asdict(register), indent=1).encode())
