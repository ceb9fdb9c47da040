"""Classifiers made of a scikit-learn estimator: the paper's SVMs and k-NN, or any other."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import clone
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from cba_learner.classifiers import Classifier, Fit, TrainingErrors, spread
from cba_learner.encoding import Examples, Floats
from cba_learner.errors import InputError

# An estimator that accepts this many examples of each action has valid parameters.
_PLENTY = 50


class EstimatorFit(Fit):
    """Scores are the estimator's probabilities if it has them, else its decision function."""

    def __init__(self, estimator: Any, examples: Examples, weight: float = 1.0) -> None:
        self._estimator = estimator.fit(examples.z, examples.y)
        self._scaling = examples.scaling
        self._taught = examples.taught
        self._actions = examples.actions
        self._weight = weight
        self.scores(examples.x[:1])  # Some estimators find too few examples only when they score.

    def scores(self, x: Floats) -> Floats:
        if hasattr(self._estimator, 'predict_proba'):
            scores = self._estimator.predict_proba(self._scaling(x))
        else:
            scores = self._estimator.decision_function(self._scaling(x))
        if scores.ndim == 1:
            scores = np.column_stack([-scores, scores])
        if np.isnan(scores).any():
            scores = np.nan_to_num(scores)
        return spread(self._weight * scores, self._taught, self._actions)

    def probabilities(self, scores: Floats) -> Floats:
        if hasattr(self._estimator, 'predict_proba'):
            return super().probabilities(scores)
        return softmax(2 * scores, axis=1)


class Estimator(Classifier):
    """Any scikit-learn classifier, on standardised features.

    While it has too few examples to work, the nearest one's action is proposed with next to no
    confidence.
    """

    def __init__(self, estimator: Any) -> None:
        self._estimator = estimator
        if not (hasattr(estimator, 'predict_proba') or hasattr(estimator, 'decision_function')):
            name = type(estimator).__name__
            raise InputError(f'{name} has neither predict_proba nor decision_function')
        with warnings.catch_warnings():
            warnings.simplefilter('ignore')
            x = np.random.default_rng(0).normal(size=(2 * _PLENTY, 8))
            self._build(0, len(x)).fit(x, np.arange(len(x)) % 2)

    def fit(self, examples: Examples, seed: int, previous: Fit | None = None) -> Fit:
        counts = np.unique(examples.y, return_counts=True)[1]
        if len(counts) == 1:
            return EstimatorFit(KNeighborsClassifier(1), examples)
        try:
            return EstimatorFit(self._build(seed, len(examples)), examples)
        except (ValueError, np.linalg.LinAlgError):
            if counts.min() >= _PLENTY:
                raise
            return EstimatorFit(KNeighborsClassifier(1), examples, weight=1e-6)

    def _build(self, seed: int, count: int) -> Any:
        estimator = clone(self._estimator)
        unseeded = [
            key
            for key, given in estimator.get_params().items()
            if key.endswith('random_state') and given is None
        ]
        return estimator.set_params(**dict.fromkeys(unseeded, seed))


class NearestNeighbours(Estimator):
    """Confidence is an action's share of the k nearest demonstrations, weighted by nearness."""

    def __init__(self, k: int = 5) -> None:
        self._k = k
        super().__init__(KNeighborsClassifier(weights='distance'))

    def _build(self, seed: int, count: int) -> Any:
        return clone(self._estimator).set_params(n_neighbors=min(self._k, count))


class _Svm(TrainingErrors, Estimator):
    """One machine per action against the rest. Confidence is the signed margin."""

    threshold = 0.5

    def __init__(self, **parameters: Any) -> None:
        super().__init__(OneVsRestClassifier(SVC(**parameters)))


class QuadraticSvm(_Svm):
    """Support vector machines with a quadratic kernel."""

    def __init__(self, C: float = 10.0) -> None:
        super().__init__(kernel='poly', degree=2, coef0=1.0, C=C)


class RbfSvm(_Svm):
    """Support vector machines with a radial basis function kernel."""

    def __init__(self, C: float = 10.0, gamma: float | str = 'scale') -> None:
        super().__init__(kernel='rbf', C=C, gamma=gamma)
