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

    `corrective` marks the examples that were corrections. `calibration` is whatever
    the rule for asking worked out during training.
    """

    examples: Examples
    fit: Fit
    familiarity: Familiarity
    corrective: NDArray[np.bool_]
    calibration: Any = None

    def assess(self, codes: Floats) -> Evidence:
        """Weigh one state, given as one code for each feature."""
        return Evidence(self, self.examples.encoding(codes[None])[0])


@dataclass(frozen=True)
class Evidence:
    """What a model says of an encoded state. Each part is computed when it is first wanted."""

    model: Model
    x: Floats

    @cached_property
    def scores(self) -> Floats:
        """One for each action; -inf for an untaught one."""
        return self.model.fit.scores(self.x[None])[0]

    @cached_property
    def action(self) -> int:
        """The position of the action with the best score."""
        return int(self.scores.argmax())

    @property
    def confidence(self) -> float:
        """The best score."""
        return float(self.scores[self.action])

    @property
    def probability(self) -> float:
        """The best action's probability, whatever the scale of the scores."""
        return self._ranking[-1]

    @property
    def margin(self) -> float:
        """The lead of the best action's probability over the next."""
        return self._ranking[-1] - self._ranking[-2]

    @cached_property
    def _ranking(self) -> list[float]:
        return sorted([0.0, *self.model.fit.probabilities(self.scores[None])[0].tolist()])

    @cached_property
    def boundary(self) -> int:
        """The decision boundary that gives the action."""
        return int(self.model.fit.boundaries(self.x[None], np.array([self.action]))[0])

    @cached_property
    def nearest(self) -> tuple[int, float]:
        """The position of the nearest example, and its distance."""
        return self.model.familiarity.nearest(self.x)

    @property
    def distance(self) -> float:
        """The distance to the nearest example."""
        return self.nearest[1]

    @cached_property
    def outside(self) -> bool:
        """Whether the state is unlike any that was taught, by the strict test."""
        return self.model.familiarity.outside(self.x)
