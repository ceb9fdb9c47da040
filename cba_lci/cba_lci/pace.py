"""Holding back the steps that the policy decides, so that a person can follow them."""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass
class Pace:
    """While `paused`, only a granted single step is taken. `interval` is in seconds."""

    paused: bool = False
    interval: float = 0.0
    granted: bool = False
    _last: float = -math.inf

    def allows(self, now: float) -> bool:
        """Whether the policy may take a step now."""
        return self.granted if self.paused else now - self._last >= self.interval

    def stepped(self, now: float) -> None:
        """Note that a step was carried out."""
        self.granted, self._last = False, now
