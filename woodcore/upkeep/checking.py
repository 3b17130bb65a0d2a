"""Verifying a workspace, and repairing what can be made again."""

import json
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from woodcore.access.register import read_register
from woodcore.catalog import integrity, migrations
from woodcore.catalog.connection import connect
from woodcore.collection.arrivals import content_hash
from woodcore.collection.reader import inspect_image, pages_in
from woodcore.collection.sources import SourceFile, open_path
from woodcore.errors import UnreadableFile, WoodcoreError, describe
from woodcore.files import write_atomically
from woodcore.jobs.status import last_written, run_folders
from woodcore.learning.originals import fault_of
from woodcore.learning.run_folder import RunFolder
from woodcore.progress import Progress, in_parallel, silent
from woodcore.wording import counted
from woodcore.workspace import Workspace

# A younger leftover may still be being written.
_ABANDONED_AFTER_SECONDS = 3_600
_RESTORE = "Restore a backup."


@dataclass
class Findings:
    originals: int = 0
    repaired: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Each with its remedy."""

    def sentence(self) -> str:
        left = f"{counted(len(self.problems), 'problem')} left" if self.problems else "All is well"
        return f"Checked {counted(self.originals, 'original')}. {left}."


def check(
    workspace: Workspace, progress: Progress = silent, copies: str | Path | None = None
) -> Findings:
    """`copies` is a folder, a zip or a backup in which to look for lost originals."""
    workspace.require("administer")
    if not workspace.catalog.exists():
        raise WoodcoreError(f"There is no workspace at {workspace.root} to check.")
    spares = open_path(copies, [workspace.root]).files if copies else []
    found = Findings()
    with suppress(WoodcoreError), connect(workspace) as catalog:  # it may be read-only
        integrity.rebuild(catalog)
        migrations.record_format(workspace)
    with connect(workspace) as catalog:
        originals, needed = integrity.originals(catalog), integrity.needed_runs(catalog)
        broken = integrity.broken_references(catalog)
    found.problems += [f"The catalog has {what}: {n:,}. {_RESTORE}" for what, n in broken.items()]
    try:
        read_register(workspace.root)
    except WoodcoreError as error:
        found.problems.append(str(error))
    folders = run_folders(workspace.runs)
    for name in sorted(needed - {folder.name for folder in folders}):
        found.problems.append(f"{name} is in use or has screened a case, but is gone. {_RESTORE}")
    for folder in folders:
        found.problems += _run_problems(RunFolder(folder), originals)
    _check_originals(workspace, originals, spares, found, progress)
    _clean(workspace, found, progress)
    return found


def _run_problems(folder: RunFolder, originals: dict[str, str]) -> Iterator[str]:
    """Adds the run's images to `originals`."""
    try:
        if not folder.settings.classes:
            raise ValueError("it has no classes")
        for row in folder.manifest:
            originals.setdefault(row.stored, row.file)
        if last_written(folder.path).state == "finished" and folder.calibration:
            for file in (folder.weights, folder.references, folder.predictions):
                with safe_open(file, "numpy"):
                    pass
    except WoodcoreError as error:
        yield str(error)
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        yield f"{folder.path.name} is damaged ({error}). Restore a backup, or train again."


def _check_originals(
    workspace: Workspace,
    originals: dict[str, str],
    spares: list[SourceFile],
    found: Findings,
    progress: Progress,
) -> None:
    places = [workspace.images / stored for stored in originals]
    faults = in_parallel(fault_of, places, "Checking the originals", progress)
    faulty = {
        place.stem: (place, f"{file} is {fault}")
        for place, file, fault in zip(places, originals.values(), faults, strict=True)
        if fault
    }
    if faulty and spares:
        for place in in_parallel(
            partial(_put_back, faulty), spares, "Looking for copies", progress
        ):
            found.repaired += [f"{faulty[own][1]}, and was put back." for own in place]
    found.originals = len(places)
    found.problems += [
        f"The original of {words}. Import it again, or check with a folder or backup that has it."
        for place, words in faulty.values()
        if fault_of(place)
    ]


def _put_back(faulty: dict[str, tuple[Path, str]], spare: SourceFile) -> list[str]:
    restored = []
    with suppress(UnreadableFile):
        for content in pages_in(spare.read()):
            if (image := content_hash(content)) in faulty and fault_of(faulty[image][0]):
                write_atomically(faulty[image][0], content)
                restored.append(image)
    return restored


def _clean(workspace: Workspace, found: Findings, progress: Progress) -> None:
    cached = [file for file in workspace.cache.rglob("[!.]*") if file.is_file()]
    sound = in_parallel(_is_sound, cached, "Checking the cache", progress)
    spoilt = [file for file, own in zip(cached, sound, strict=True) if not own]
    unfinished = [*workspace.root.rglob(".*.partial"), *workspace.runs.glob(".deleted-*")]
    leftovers = [place for place in unfinished if _is_abandoned(place)]
    try:
        for place in (*spoilt, *leftovers):
            shutil.rmtree(place) if place.is_dir() else place.unlink(missing_ok=True)
    except OSError as error:
        found.problems.append(describe(error))
        return
    if spoilt:
        found.repaired.append(f"Removed {counted(len(spoilt), 'damaged file')} from the cache.")
    if leftovers:
        found.repaired.append(f"Removed {counted(len(leftovers), 'leftover')} of stopped work.")


def _is_abandoned(place: Path) -> bool:
    with suppress(FileNotFoundError):
        return time.time() - place.stat().st_mtime > _ABANDONED_AFTER_SECONDS
    return False


def _is_sound(cached: Path) -> bool:
    try:
        content = cached.read_bytes()
        if cached.suffix == ".jpg":
            inspect_image(content)
        elif cached.suffix == ".json":
            json.loads(content)
        elif cached.parents[1].name == "features":  # the audit's rows hold bytes, not only numbers
            return bool(np.isfinite(np.frombuffer(content, np.float32)).all())
        return True
    except FileNotFoundError:
        return True
    except OSError, ValueError, UnreadableFile:
        return False
