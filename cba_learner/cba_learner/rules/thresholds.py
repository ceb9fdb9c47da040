"""The two rules of Chernova and Veloso, "Multi-Thresholded Approach to Demonstration Selection for
Interactive Robot Learning", HRI 2008. With `unfamiliar` off, they are exactly the paper's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from cba_learner.classifiers import Classifier
from cba_learner.encoding import Floats
from cba_learner.errors import InputError, unknown
from cba_learner.model import Evidence, Model
from cba_learner.rules import Rule

_STATISTICS: dict[str, Callable[[Floats], Any]] = {
    'mean': np.mean,
    'max': np.max,
    'std': lambda confidences: confidences.mean() + confidences.std(),
}


class _Threshold(Rule):
    def uncertain(self, evidence: Evidence) -> bool:
        threshold = self.threshold(evidence)
        return threshold is not None and not evidence.confidence > threshold


class FixedThreshold(_Threshold):
    """Algorithm 1: act where confidence exceeds one constant, on the classifier's scale."""

    def __init__(self, threshold: float | None = None, unfamiliar: bool = True) -> None:
        super().__init__(unfamiliar)
        self._threshold = None if threshold is None else float(threshold)

    def calibrate(
        self, model: Model, classifier: Classifier, seed: int, previous: Model | None
    ) -> float:
        return classifier.threshold if self._threshold is None else self._threshold

    def threshold(self, evidence: Evidence) -> float:
        return evidence.model.calibration


class AdjustableThresholds(_Threshold):
    """Algorithm 2: each decision boundary's threshold comes from the confidences of its mistakes.

    `statistic` is their mean (equation 1), their max, or std for the mean plus one standard
    deviation. A boundary that made no mistake has no threshold, and applies freely.
    """

    def __init__(self, statistic: str = 'mean', unfamiliar: bool = True) -> None:
        super().__init__(unfamiliar)
        if statistic not in _STATISTICS:
            raise InputError(unknown('statistic', statistic, _STATISTICS))
        self._statistic = _STATISTICS[statistic]

    def calibrate(
        self, model: Model, classifier: Classifier, seed: int, previous: Model | None
    ) -> dict[int, float]:
        scores, boundaries = classifier.validate(model.examples, model.fit, seed)
        confidences = scores.max(axis=1)
        wrong = (scores.argmax(axis=1) != model.examples.y) & np.isfinite(confidences)
        return {
            int(boundary): float(self._statistic(confidences[wrong & (boundaries == boundary)]))
            for boundary in np.unique(boundaries[wrong])
        }

    def threshold(self, evidence: Evidence) -> float | None:
        return evidence.model.calibration.get(evidence.boundary)
