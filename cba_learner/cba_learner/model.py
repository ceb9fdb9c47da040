"""What has been learned from one version of the store."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cba_learner.classifiers import Fit
from cba_learner.encoding import Examples, Floats
from cba_learner.familiarity import Familiarity


@dataclass(frozen=True)
class Model:
    """A fit with its examples. It never changes, so it answers while the next one is trained.

    `corrective` marks the examples that were corrections. `pointed` counts those and the answers to
    requests, but no batch or import. `calibration` is whatever the rule worked out during training.
    """

    examples: Examples
    fit: Fit
    familiarity: Familiarity
    corrective: NDArray[np.bool_]
    pointed: int
    calibration: Any = None

    def assess(self, codes: Floats) -> Evidence:
        """Weigh one state, given as one code for each feature."""
        return Evidence(self, self.examples.encoding(codes[None])[0])


class Evidence:
    """What a model says of an encoded state `x`.

    - scores: one for each action, and -inf for an untaught one
    - action, confidence: the position of the best score, and that score
    - probability, margin: that action's probability, and its lead over the next
    - nearest, distance: the position of the nearest example, and how far it is
    - outside: whether the state is unlike any that was taught, by the strict test
    """

    def __init__(self, model: Model, x: Floats) -> None:
        self.model, self.x = model, x
        scores = model.fit.scores(x[None])
        self.scores: Floats = scores[0]
        self.action = int(scores.argmax())
        self.confidence: float = scores.item(self.action)
        ranking: list[float] = sorted([0.0, *model.fit.probabilities(scores).tolist()[0]])
        self.probability, self.margin = ranking[-1], ranking[-1] - ranking[-2]
        self.nearest, self.distance = model.familiarity.nearest(x)
        self.outside = model.familiarity.outside(x)

    @cached_property
    def boundary(self) -> int:
        """The decision boundary that gives the action."""
        return int(self.model.fit.boundaries(self.x[None], np.array([self.action]))[0])
