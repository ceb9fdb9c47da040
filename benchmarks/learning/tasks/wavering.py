"""Points in a square, with a teacher who cannot be predicted everywhere."""

from __future__ import annotations

import numpy as np

from cba_lci.lesson import MOST_STEPS, World
from cba_learner import Task
from cba_learner.encoding import Floats, Integers

from . import Chooser, Course
from .logs import Replay


class Wavering(Course):
    """The boundary is a wave. Within `band` of it, and in the share `slips` of all states, the
    teacher tosses a coin."""

    task = Task.from_dict({'features': ['x', 'y'], 'actions': ['below', 'above']})
    measure = 'error rate'

    def __init__(self, seed: int, band: float = 0.0, slips: float = 0.0) -> None:
        super().__init__(seed)
        self._band, self._slips = band, slips
        # Any policy loses half of the tosses.
        self.bar = (1 - (1 - 2 * band) * (1 - slips)) / 2

    def world(self) -> World:
        return Replay(self.task, *self._draw(0))

    def examine(self, choose: Chooser) -> tuple[float, bool]:
        rows, actions = self._draw(1)
        error = float((choose(rows) != actions).mean())
        return error, error <= self.bar

    def _draw(self, stream: int) -> tuple[Floats, Integers]:
        x, y, slip, coin = np.random.default_rng([self.seed, stream]).random((4, MOST_STEPS))
        height = y - 0.5 - 0.2 * np.sin(6 * x)
        tossed = (np.abs(height) < self._band) | (slip < self._slips)
        return np.column_stack([x, y]), np.where(tossed, coin < 0.5, height > 0).astype(np.intp)
