"""Keeping a run's journal, log and checkpoint up to date, without slowing it down."""

import time
from collections.abc import Callable

from woodcore.learning.checkpoints import Checkpoint, write_checkpoint
from woodcore.learning.journal import Journal, write_journal, write_log
from woodcore.learning.run_folder import RunFolder
from woodcore.learning.team import Team

SECONDS_BETWEEN_CHECKPOINTS = 30.0
_LEAST_WORK_PER_SAVE = 10
"""Seconds of training for each second spent on checkpoints."""


class Recorder:
    def __init__(self, folder: RunFolder, team: Team, device: str) -> None:
        self._folder, self._writes = folder, team.leads
        self.journal = Journal(device if team.size == 1 else f"{team.size} processes on {device}")
        self._counted = self._saved = time.monotonic()
        self._published, self._cost_of_saving = 0.0, 0.0
        self.log(f"Training on {self.journal.device}.")
        self.publish()

    def take_up(self, journal: Journal) -> None:
        journal.device, self.journal = self.journal.device, journal
        self._counted = self._saved = time.monotonic()

    def log(self, line: str) -> None:
        if self._writes:
            write_log(self._folder.path, line)

    def publish(self, *, final: bool = False) -> None:
        now = time.monotonic()
        self.journal.seconds += now - self._counted
        self._counted = now
        if final:
            self.journal.seconds_left = None
        if self._writes and (final or now - self._published > 1):
            self._published = now
            write_journal(self._folder.path, self.journal, final=final)

    def save_if_due(self, checkpoint: Callable[[], Checkpoint], *, epoch_ended: bool) -> None:
        started = time.monotonic()
        due = max(
            _LEAST_WORK_PER_SAVE * self._cost_of_saving,
            0 if epoch_ended else SECONDS_BETWEEN_CHECKPOINTS,
        )
        if self._writes and started - self._saved >= due:
            write_checkpoint(self._folder.checkpoint, checkpoint())
            self._saved = time.monotonic()
            self._cost_of_saving = self._saved - started
