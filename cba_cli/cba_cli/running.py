"""What the verbs that start nodes or the window share."""

from __future__ import annotations

import os
import sys

from cba_bringup.plan import Process
from cba_bringup.supervisor import Supervisor
from cba_learner import process
from cba_learner.errors import InputError


def has_display() -> bool:
    """Whether a window can be opened."""
    return any(os.environ.get(name) for name in ('DISPLAY', 'WAYLAND_DISPLAY'))


def need_display() -> None:
    """Refuse to go on where Qt would abort."""
    if not (has_display() or os.environ.get('QT_QPA_PLATFORM')):
        raise InputError('there is no display to open the window on')


def supervise(processes: list[Process]) -> None:
    """Run processes until Ctrl-C, or until the main one ends."""
    process.on_ending(lambda _: sys.exit(0))
    with Supervisor(processes) as supervisor:
        supervisor.wait()
