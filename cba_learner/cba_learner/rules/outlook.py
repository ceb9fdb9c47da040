"""How often a policy errs in the states that it meets, and how much more answers could help."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cba_learner.encoding import Floats
from cba_learner.model import Model
from cba_learner.rules.track import Track

# With fewer answers and corrections, a lack of progress proves nothing. A batch does not count: it
# repeats the easy states, and shows none of those that the robot's own mistakes lead to.
_FEWEST = 60
# An action with fewer demonstrations may well be wanted in states that no model suspects.
_SCARCE = 4
# The surprises allowed for among all demonstrations: without such an action, and with one.
_UNSEEN = 0.5, 2.5
# Doubling the demonstrations costs ever more: beyond so many, progress is discounted, to a limit.
_CHEAP, _DISCOUNT = 140, 3


@dataclass(frozen=True)
class Outlook:
    """Two shares of steps: those with a mistake, and those in which teaching could prevent one."""

    error: float
    curable: float

    @classmethod
    def of(cls, model: Model, x: Floats) -> Outlook:
        """Judge a model on encoded states.

        Error that falls in inverse proportion to the demonstrations has as far still to fall as it
        fell while they last doubled. So what is curable is at most the lead over the fit to half.
        """
        track: Track = model.calibration
        count, each = len(model.examples), np.arange(len(x))
        shares = model.fit.probabilities(model.fit.scores(x))
        best, confidence = shares.argmax(axis=1), shares.max(axis=1)
        risks = track.risk(confidence)
        error = curable = float(risks.mean())
        if model.pointed >= _FEWEST and track.earlier:
            before = track.earlier[0][1].scores(x).argmax(axis=1)
            rival = risks * shares[each, before] / np.maximum(1 - confidence, 1e-9)
            lead = np.where(before == best, 0, np.maximum(1 - risks - rival, 0))
            curable = min(error, float(lead.mean()) / min(max(count / _CHEAP, 1) ** 2, _DISCOUNT))
        unseen = _UNSEEN[int(model.examples.counts.min() < _SCARCE)] / (count + 1)
        return cls(error, max(curable, unseen))
