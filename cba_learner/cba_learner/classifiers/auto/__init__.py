"""The default classifier: small trees and smooth boundaries, each trusted as far as it predicts."""

from __future__ import annotations

import numpy as np

from cba_learner.classifiers import Classifier, Fit
from cba_learner.encoding import Examples, Floats

from .smooth import Smooth
from .trees import Trees

# The trees' two readings, and the processes.
_MEMBERS = 3
# The members are judged by so many of the latest examples at most.
_REMEMBERED = 300
# More new examples than this are quicker to fit from nothing.
_MOST_REVISIONS = 16
# The most examples in the trial fit by which a batch's members are judged.
_TRIAL = 1000
# In the very state of a demonstration, it counts this much more than the members together.
_RECALL = 1.5


class AutoFit(Fit):
    """`record` holds each member's probability for each example's action, before it was shown."""

    def __init__(
        self, examples: Examples, trees: Trees, record: Floats, old: AutoFit | None = None
    ) -> None:
        self.size, self.trees, self.record = len(examples), trees, record[-_REMEMBERED:]
        self.relevance = trees.prior.columns
        self.weights = _weights(self.record)
        self._smooth: Smooth | None = None
        if len(examples.taught) > 1:
            self._smooth = Smooth(examples, trees.prior.columns, old._smooth if old else None)
        mixed = self.weights[:2] if self._smooth else np.array([1.0, 0.0])
        self._leaf_scores = np.einsum('nra,r->na', trees.readings, mixed)
        self._leaf_scores[:, examples.counts == 0] = -np.inf
        self._recalled: dict[int, tuple[int, ...]] = dict(old._recalled) if old else {}
        new = slice(old.size if old else 0, None)
        for key, action in zip(_keys(examples.x[new]), examples.y[new].tolist(), strict=True):
            self._recalled[key] = (*self._recalled.get(key, ())[-20:], action)

    def scores(self, x: Floats) -> Floats:
        scores = np.add.reduce(self._leaf_scores.take(self.trees.leaves(x), axis=0))
        if self._smooth:
            scores += self.weights[2] * self._smooth.shares(x)
        for row, key in enumerate(_keys(x)):
            if actions := self._recalled.get(key):
                scores[row] += _RECALL * np.bincount(actions, minlength=scores.shape[1])
                scores[row] /= 1 + _RECALL * len(actions)
        return scores

    def probabilities(self, scores: Floats) -> Floats:
        return np.maximum(scores, 0.0)

    def record_with(self, examples: Examples) -> Floats:
        """Return the record, extended by examples that it has not seen."""
        x, y = examples.x[-_REMEMBERED:], examples.y[-_REMEMBERED:]
        trees = self.trees.readings[self.trees.leaves(x), :, y].sum(axis=0)
        smooth = self._smooth.shares(x)[np.arange(len(y)), y] if self._smooth else trees[:, 0]
        return np.vstack([self.record, np.column_stack([trees, smooth])])


class Auto(Classifier):
    """Needs no tuning. Confidence is the probability of an action."""

    def fit(self, examples: Examples, seed: int, previous: Fit | None = None) -> Fit:
        rng, count = np.random.default_rng([seed, len(examples)]), len(examples)
        if not isinstance(previous, AutoFit):
            record = _trial(examples, rng)
            return AutoFit(examples, Trees.plant(examples, rng), record)
        if previous.size == count:
            return previous
        record = previous.record_with(examples.subset(slice(previous.size, None)))
        if count - previous.size > _MOST_REVISIONS:
            return AutoFit(examples, Trees.plant(examples, rng), record, previous)
        trees = previous.trees
        for size in range(previous.size + 1, count):
            trees = trees.revised(examples.subset(slice(size)), rng)
        return AutoFit(examples, trees.revised(examples, rng), record, previous)


def _trial(examples: Examples, rng: np.random.Generator) -> Floats:
    """Return a record for a batch, from a fit to most of it and a test on the rest."""
    record = np.empty((0, _MEMBERS))
    if len(examples) < 8:
        return record
    # Neighbours in time are near copies, so they are held out together.
    held = np.arange(len(examples))[::-1] // (1 + len(examples) // 100) % 4 == 0
    shown = examples.subset(np.sort(rng.permutation(np.flatnonzero(~held))[:_TRIAL]))
    tested = examples.subset(rng.permutation(np.flatnonzero(held))[:_REMEMBERED])
    return AutoFit(shown, Trees.plant(shown, rng, len(examples)), record).record_with(tested)


def _weights(record: Floats) -> Floats:
    """Return the mixture of members that best predicted the record, above all its later part."""
    likelihoods = record + 0.01
    recency = np.exp(-np.arange(len(record))[::-1] / (0.4 * len(record) + 5))
    weights = np.full(_MEMBERS, 1 / _MEMBERS)
    for _ in range(20):
        weights = weights * ((recency / (likelihoods @ weights)) @ likelihoods) + 0.3
        weights /= weights.sum()
    return weights


def _keys(x: Floats) -> list[int]:
    return [hash(x[row].tobytes()) for row in range(len(x))]
