"""Setting the mode that a launch asked for. A node itself always starts in off."""

from __future__ import annotations

import sys
import time

from cba_lci import Teacher
from cba_learner.errors import CbaError

_PATIENCE = 120.0


def set_first_mode(mode: str, robots: list[str]) -> int:
    """Set the mode of each robot that nobody has steered yet. Return 1 if one could not be set."""
    waiting, failed = [Teacher(robot, 'launcher') for robot in robots], False
    deadline = time.monotonic() + _PATIENCE
    while waiting:
        time.sleep(0.02)
        for teacher in list(waiting):
            status = teacher.status
            ready = teacher.background.heard and (status.policy_alive or mode == 'manual')
            if ready or status.steered or time.monotonic() > deadline:
                waiting.remove(teacher)
                try:
                    if not status.steered:
                        teacher.background.set_mode(mode).result()
                except CbaError as error:
                    print(f'{teacher.robot} stays off: {error}', file=sys.stderr)
                    failed = True
    return int(failed)
