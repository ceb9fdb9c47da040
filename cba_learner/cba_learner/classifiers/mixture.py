"""One Gaussian mixture per action (Chernova and Veloso, HRI 2008, sections 4 and 5)."""

from __future__ import annotations

import math
import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from cba_learner.classifiers import Fit, TrainingErrors
from cba_learner.encoding import Examples, Floats, Integers, Scaling
from cba_learner.errors import InputError

# The logarithm of the largest and smallest densities that are kept apart from infinity and 0.
_RANGE = 600


@dataclass(frozen=True)
class MixtureFit(Fit):
    """The components of all mixtures side by side. Each is a decision boundary."""

    scaling: Scaling
    actions: int
    owners: Integers
    means: Floats
    whiteners: Floats
    log_heights: Floats
    mixtures: dict[int, GaussianMixture]
    size: int

    def scores(self, x: Floats) -> Floats:
        components = self._log_densities(x)
        logs = np.full((len(x), self.actions), -np.inf)
        for action in np.unique(self.owners):
            logs[:, action] = logsumexp(components[:, self.owners == action], axis=1)
        best = logs.max(axis=1, keepdims=True)
        return np.where(np.isfinite(logs), np.exp(logs - best + best.clip(-_RANGE, _RANGE)), logs)

    def boundaries(self, x: Floats, actions: Integers) -> Integers:
        own = self.owners == actions[:, None]
        return np.where(own, self._log_densities(x), -np.inf).argmax(axis=1)

    def _log_densities(self, x: Floats) -> Floats:
        white = (self.scaling(x) - self.means[:, None]) @ self.whiteners
        return self.log_heights - 0.5 * (white**2).sum(axis=2).T


class GaussianMixtures(TrainingErrors):
    """Confidence is the density of an action's mixture times that action's share of examples.

    Each mixture has the number of components with the best Akaike information criterion.
    A new example refits its own action's mixture, and all once there are a tenth more.
    `regularization` is added to every variance of the standardised features.
    """

    threshold = 0.01

    def __init__(self, max_components: int = 20, regularization: float = 0.01) -> None:
        if not isinstance(max_components, int) or max_components < 1 or not regularization > 0:
            raise InputError(
                'max_components must be a positive whole number, and regularization > 0'
            )
        self._max_components = max_components
        self._regularization = regularization

    def fit(self, examples: Examples, seed: int, previous: Fit | None = None) -> Fit:
        scaling, known, start = examples.scaling, {}, 0
        if isinstance(previous, MixtureFit) and _stage(previous.size) == _stage(len(examples)):
            scaling, known, start = previous.scaling, dict(previous.mixtures), previous.size
        for action in np.unique(examples.y[start:]).tolist():
            fewest = max(known[action].n_components - 1, 1) if action in known else 1
            known[action] = self._select(scaling(examples.x[examples.y == action]), seed, fewest)
        taught = examples.taught
        mixtures = [known[action] for action in taught.tolist()]
        owners = np.repeat(taught, [mixture.n_components for mixture in mixtures])
        whiteners = np.concatenate([mixture.precisions_cholesky_ for mixture in mixtures])
        weights = np.concatenate([mixture.weights_ for mixture in mixtures])
        log_heights = (
            np.log(weights * np.bincount(examples.y)[owners] / len(examples))
            + np.log(np.diagonal(whiteners, axis1=1, axis2=2)).sum(axis=1)
            - examples.x.shape[1] * math.log(math.tau) / 2
        )
        means = np.concatenate([mixture.means_ for mixture in mixtures])
        return MixtureFit(
            scaling, examples.actions, owners, means, whiteners, log_heights, known, len(examples)
        )

    def _select(self, z: Floats, seed: int, fewest: int) -> GaussianMixture:
        """Add components until two in a row have made the criterion no better."""
        distinct = len(np.unique(z, axis=0))
        z = np.repeat(z, 2, axis=0) if len(z) == 1 else z  # scikit-learn wants two rows.
        tried: list[tuple[float, int, GaussianMixture]] = []
        for count in range(fewest, max(fewest, min(self._max_components, distinct // 3)) + 1):
            mixture = GaussianMixture(
                count, reg_covar=self._regularization, init_params='k-means++', random_state=seed
            )
            with warnings.catch_warnings():
                warnings.simplefilter('ignore', ConvergenceWarning)
                tried.append((mixture.fit(z).aic(z), count, mixture))
            if count - min(tried)[1] == 2:
                break
        return min(tried)[2]


def _stage(count: int) -> int:
    return int(math.log(count, 1.1))
