"""Letting an unattended robot take up its mode again after a restart."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from cba_lci.desk import Desk
from cba_lci.loop import ControlLoop
from cba_lci.records import MODES, Call


class Resumer:
    """Keeps the mode in a file of its own, so that a stop is kept also while the policy is gone."""

    def __init__(self, path: Path, loop: ControlLoop, desk: Desk) -> None:
        self._path = path
        self._loop = loop
        self._desk = desk
        self._wanted = path.read_text(errors='replace').strip() if path.is_file() else 'off'
        desk.on_mode = self._save

    def tick(self) -> None:
        """Resume once, when the policy is there, unless a teacher has steered the robot first."""
        if self._wanted in MODES[1:] and self._loop.policy_alive and not self._loop.steered:
            mode, self._wanted = self._wanted, 'off'
            self._desk.set_mode(Call('resume'), mode, lambda reply: None)

    def _save(self, mode: str) -> None:
        # With no file or half of one, the robot stays off. So a full disk cannot keep an old mode.
        with suppress(OSError):
            self._path.unlink(missing_ok=True)
            with self._path.open('w') as file:
                file.write(mode)
                file.flush()
                os.fsync(file.fileno())
