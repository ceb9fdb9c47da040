"""The last steps that a policy has judged."""

from __future__ import annotations

import numpy as np

from cba_learner.encoding import Floats
from cba_learner.model import Evidence

_WINDOW = 300
# Two states count as one if they have the same nearest example, at distances within this share.
_ALIKE = 0.15


class Recent:
    """For each step: what an answer was worth, the chance of a mistake, and where it was."""

    def __init__(self) -> None:
        self.steps = 0
        self._worths, self._doubts, self._nearest, self._distances = np.zeros((4, _WINDOW))

    @property
    def worths(self) -> Floats:
        """In no particular order."""
        return self._worths[: self.steps]

    @property
    def farthest(self) -> float:
        """The largest distance to an example."""
        return float(self._distances.max())

    def add(self, evidence: Evidence, worth: float, doubt: float) -> None:
        """Note a step."""
        slot = self.steps % _WINDOW
        self._worths[slot], self._doubts[slot] = worth, doubt
        self._nearest[slot], self._distances[slot] = evidence.nearest, evidence.distance
        self.steps += 1

    def mistakes_like(self, evidence: Evidence) -> float:
        """Return the mistakes expected in the steps whose state was much like this one."""
        near = (self._nearest == evidence.nearest).nonzero()[0]
        gaps = np.abs(self._distances[near] - evidence.distance)
        return float(self._doubts[near].dot(gaps < _ALIKE * evidence.distance))
