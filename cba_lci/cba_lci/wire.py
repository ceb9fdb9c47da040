"""What a control loop and a bridge tell each other. cba_msgs/State and Command describe it.

Each side keeps repeating its whole position, so a lost or repeated message changes nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

Clock = Callable[[], float]

# Seconds between repeats, and of silence after which the other side counts as gone.
HEARTBEAT = 0.2
SILENCE = 1.0

UNFINISHED = ('running', 'stopping')


@dataclass(frozen=True)
class Report:
    """All that a bridge knows of its robot."""

    clock: float
    command: int
    result: str = 'ok'
    message: str = ''
    connected: bool = True
    problem: str = ''
    reading: int = 0
    age: float = 0.0
    features: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Command:
    """An action to carry out, or a stop."""

    id: int
    stop: bool = False
    action: str = ''
    timeout: float = 0.0
    after: int = 0
    clock: float = 0.0
