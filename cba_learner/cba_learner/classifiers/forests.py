"""Forests that scikit-learn grows and NumPy walks."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

from cba_learner.classifiers import Classifier, Fit, spread
from cba_learner.encoding import Examples, Floats, Integers
from cba_learner.errors import InputError


class ForestFit(Fit):
    """All trees in flat arrays, walked together; scikit-learn's overhead per call is far larger."""

    def __init__(self, forest: Any, examples: Examples) -> None:
        self.forest = forest.fit(examples.z, examples.y)
        self._scaling = examples.scaling
        self._actions = examples.actions
        trees = [estimator.tree_ for estimator in forest.estimators_]
        sizes = [tree.node_count for tree in trees]
        self._roots = np.cumsum([0, *sizes[:-1]])
        self._depth = max(tree.max_depth for tree in trees)
        self._feature = np.concatenate([tree.feature for tree in trees]).clip(0)
        self._threshold = np.concatenate([tree.threshold for tree in trees])
        children = np.hstack([[tree.children_left, tree.children_right] for tree in trees])
        # A leaf is its own child, so every walk can take the same number of steps.
        self._children = np.where(
            children < 0, np.arange(sum(sizes)), children + np.repeat(self._roots, sizes)
        )
        counts = np.concatenate([tree.value[:, 0] for tree in trees])
        self._shares = counts / counts.sum(axis=1, keepdims=True)

    def scores(self, x: Floats) -> Floats:
        return spread(self.votes(x).mean(axis=1), self.forest.classes_, self._actions)

    def votes(self, x: Floats) -> Floats:
        """Return the share of each taught action, by state and tree."""
        z = self._scaling(x).astype(np.float32)  # The precision at which the trees were split.
        rows = np.arange(len(z))[:, None]
        nodes = np.tile(self._roots, (len(z), 1))
        for _ in range(self._depth):
            right = z[rows, self._feature[nodes]] > self._threshold[nodes]
            nodes = self._children[right.view(np.int8), nodes]
        return self._shares[nodes]


class _Forest(Classifier):
    def __init__(self, trees: int = 50) -> None:
        if not isinstance(trees, int) or trees < 1:
            raise InputError(f'trees must be a positive whole number, not {trees!r}')
        self._trees = trees


class ExtraTrees(_Forest):
    """Extremely randomised trees over all features. Confidence is an action's share of votes."""

    def fit(self, examples: Examples, seed: int, previous: Fit | None = None) -> Fit:
        forest = ExtraTreesClassifier(self._trees, max_features=None, random_state=seed)
        return ForestFit(forest, examples)


class RandomForest(_Forest):
    """A random forest. Confidence is an action's share of votes; mistakes are out of bag."""

    def fit(self, examples: Examples, seed: int, previous: Fit | None = None) -> Fit:
        return ForestFit(RandomForestClassifier(self._trees, random_state=seed), examples)

    def validate(self, examples: Examples, fit: Fit, seed: int) -> tuple[Floats, Integers]:
        assert isinstance(fit, ForestFit)
        unseen = np.ones((len(examples), self._trees))
        for tree, bag in enumerate(fit.forest.estimators_samples_):
            unseen[bag, tree] = 0
        voters = unseen.sum(axis=1, keepdims=True)
        votes = np.einsum('nt,nta->na', unseen, fit.votes(examples.x))
        shares = np.where(voters > 0, votes / np.maximum(voters, 1), -np.inf)
        scores = spread(shares, fit.forest.classes_, examples.actions)
        return scores, scores.argmax(axis=1)
