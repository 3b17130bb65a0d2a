"""What training tells people as it goes: its curves, the time left and a log."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from woodcore.files import write_atomically


@dataclass(frozen=True)
class Point:
    stage: str
    part: str
    """Training or validation."""
    epoch: float
    """Counted through all stages."""
    loss: float
    accuracy: float


@dataclass
class Journal:
    device: str = ""
    seconds: float = 0
    """Of work that counted: what an interruption lost is not in it."""
    seconds_left: float | None = None
    """At most, since training may stop early."""
    steps: int = 0
    images_per_second: float | None = None
    kept_epoch: float | None = None
    points: list[Point] = field(default_factory=list)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Journal":
        return replace(cls(**saved), points=[Point(**point) for point in saved["points"]])


def read_journal(folder: Path) -> Journal:
    try:
        return Journal.from_json(json.loads((folder / "journal.json").read_bytes()))
    except (FileNotFoundError, ValueError):  # not begun, or lost to a power cut
        return Journal()


def write_journal(folder: Path, journal: Journal, *, final: bool = False) -> None:
    # Windows refuses to replace a file that is being read. The next write will do.
    with suppress(*() if final else (PermissionError,)):
        content = json.dumps(asdict(journal)).encode()
        write_atomically(folder / "journal.json", content, durable=final)


def read_log(folder: Path) -> str:
    log = folder / "training.log"
    return log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""


def write_log(folder: Path, line: str) -> None:
    with (folder / "training.log").open("a", encoding="utf-8") as log:
        log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}  {line}\n")
