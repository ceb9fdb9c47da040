"""Classifiers, and the two classes that a new one derives from."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np

from cba_learner.encoding import Examples, Floats, Integers


class Fit(ABC):
    """A fitted classifier. It never changes, since one thread uses it while another trains."""

    # How much each encoded column matters to it, if it can tell. Distances are weighted by this.
    relevance: Floats | None = None

    @abstractmethod
    def scores(self, x: Floats) -> Floats:
        """Score each action of the task for each encoded state. An untaught action gets -inf."""

    def probabilities(self, scores: Floats) -> Floats:
        """Turn rows of scores into shares that add up to 1: in proportion, unless overridden."""
        shares = np.maximum(scores, 1e-300)
        return shares / shares.sum(axis=1, keepdims=True)

    def boundaries(self, x: Floats, actions: Integers) -> Integers:
        """Number the decision boundary that gives each state its action: one per action here."""
        return actions


class Classifier(ABC):
    """A way to learn. Its constructor's keywords are its parameters in a configuration."""

    # The fixed threshold that suits the scale of its scores, where the user gives none.
    threshold = 0.8

    @abstractmethod
    def fit(self, examples: Examples, seed: int, previous: Fit | None = None) -> Fit:
        """Fit one example or more. `previous`, if given, was fitted to the first of them."""

    def validate(self, examples: Examples, fit: Fit, seed: int) -> tuple[Floats, Integers]:
        """Return the scores and boundaries by which to judge mistakes on the examples.

        They are cross-validated, because a classifier that memorises makes no training errors.
        """
        scores = np.full((len(examples), examples.actions), -np.inf)
        folds = np.random.default_rng(seed).permutation(len(examples)) % 5
        for fold in np.unique(folds) if len(examples) > 1 else ():
            held = folds == fold
            scores[held] = self.fit(examples.subset(~held), seed).scores(examples.x[held])
        return scores, scores.argmax(axis=1)


class TrainingErrors(Classifier):
    """A classifier that is judged by its mistakes on its own examples, as in the paper."""

    def validate(self, examples: Examples, fit: Fit, seed: int) -> tuple[Floats, Integers]:
        scores = fit.scores(examples.x)
        return scores, fit.boundaries(examples.x, scores.argmax(axis=1))


def spread(scores: Floats, taught: Integers, actions: int) -> Floats:
    """Widen one column for each taught action to one for each action."""
    full = np.full((len(scores), actions), -np.inf)
    full[:, taught] = scores
    return full
