"""Telling a change of state from sensor noise."""

from __future__ import annotations

import statistics
from collections import deque
from typing import Any

from cba_learner.features import Feature, State
from cba_learner.task import Task

_FEWEST_TRIPLES = 8
# The median second difference of Gaussian noise is 1.65 sigma, so this allows 6.6 sigma.
_MEDIANS = 4
# A change below this share of a feature's recent range is immaterial even with perfect sensors.
_SHARE_OF_RANGE = 0.02


class Noise:
    """Estimates each feature's noise from readings taken while the robot stands still.

    It uses the median of second differences, which neither a steady drift nor a few jumps move.
    """

    def __init__(self, task: Task) -> None:
        self._features = [feature for feature in task.features if not feature.builtin]
        self._pause = -1
        self._run: deque[State] = deque(maxlen=3)
        self._triples: deque[tuple[State, ...]] = deque(maxlen=64)
        self._firsts: deque[State] = deque(maxlen=200)
        self._tolerances: dict[str, float] = {}

    def add(self, state: State, pause: int) -> None:
        """Note a reading. `pause` is the same for all readings between two actions."""
        if pause != self._pause:
            self._pause = pause
            self._run.clear()
            self._tolerances.clear()
            self._firsts.append(state)
        self._run.append(state)
        if len(self._run) == 3:
            self._triples.append(tuple(self._run))

    def changed(self, old: State, new: State, guess: float = 0.05) -> str:
        """Name a feature that differs by more than noise, or return nothing.

        Until a feature's noise is known, it is taken to be the share `guess` of its size.
        """
        for feature in self._features:
            first: Any = old[feature.name]
            second: Any = new[feature.name]
            if first == second:
                continue
            if not feature.continuous or first is None or second is None:
                return feature.name
            gap = abs(feature.gap(first, second))
            known = self._tolerances.get(feature.name, 0.0)
            if gap > known and gap > self._tolerance(feature, first, guess):
                return feature.name
        return ''

    def _tolerance(self, feature: Feature, reference: float, guess: float) -> float:
        if feature.tolerance is not None:
            return feature.tolerance
        name = feature.name
        seen: list[Any] = [state[name] for state in self._firsts if state[name] is not None]
        angle = feature.type == 'angle'
        span = feature.period / 2 if angle else max(seen, default=0) - min(seen, default=0)
        triples: list[list[Any]] = [[state[name] for state in triple] for triple in self._triples]
        bends = [
            abs(feature.gap(c, b) - feature.gap(b, a))
            for a, b, c in triples
            if None not in (a, b, c)
        ]
        if len(bends) < _FEWEST_TRIPLES:
            return guess * (span if angle else max(span, abs(reference)))
        tolerance = max(_MEDIANS * statistics.median(bends), _SHARE_OF_RANGE * span)
        self._tolerances[name] = tolerance
        return tolerance
