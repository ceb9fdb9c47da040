"""Asking in the least certain and the least familiar of recent states."""

from __future__ import annotations

from collections import deque

from cba_learner.errors import InputError
from cba_learner.model import Evidence
from cba_learner.rules import Rule

_WINDOW = 300
_FEWEST_STEPS = 20
_FEWEST_EXAMPLES = 10
_FIRST_MARGIN = 0.2


class RecentQuantiles(Rule):
    """Ask for the lowest `margins` share of recent margins, and the `farthest` share of states.

    It suits any scale of scores. It falls silent only where its classifier is unanimous.
    """

    def __init__(self, margins: float = 0.1, farthest: float = 0.02, unfamiliar: bool = True):
        super().__init__(unfamiliar)
        if not (0 <= margins < 1 and 0 <= farthest < 1):
            raise InputError('margins and farthest are shares, from 0 to below 1')
        self._margin_share, self._far_share = margins, farthest
        self._margins: deque[float] = deque(maxlen=_WINDOW)
        self._distances: deque[float] = deque(maxlen=_WINDOW)

    def judge(self, evidence: Evidence) -> str:
        reason = super().judge(evidence)
        if not reason and len(evidence.model.examples) < _FEWEST_EXAMPLES and evidence.distance:
            return 'untaught'
        return reason

    def observe(self, evidence: Evidence) -> str:
        reason = self.judge(evidence)
        self._margins.append(evidence.margin)
        self._distances.append(evidence.distance)
        return reason

    def uncertain(self, evidence: Evidence) -> bool:
        if len(self._margins) < _FEWEST_STEPS:
            return evidence.margin < _FIRST_MARGIN
        return evidence.margin < sorted(self._margins)[int(self._margin_share * len(self._margins))]

    def far(self, evidence: Evidence) -> bool:
        if len(self._distances) < _FEWEST_STEPS:
            return super().far(evidence)
        rank = int(self._far_share * len(self._distances))
        return evidence.distance > sorted(self._distances)[-1 - rank]
