"""The alternatives: scikit-activeml's stream strategies over scikit-learn's models, and the paper.

Each is a classifier and a rule of the product, so all run in the same control loop. Models get the
product's encoded and standardised features, and are refitted after each demonstration.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax
from skactiveml import stream
from skactiveml.base import SkactivemlClassifier
from skactiveml.classifier import ParzenWindowClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.tree._criterion import Gini
from sklearn.tree._splitter import BestSplitter, RandomSplitter
from sklearn.tree._tree import DepthFirstTreeBuilder, Tree

from cba_learner import Policy, Task
from cba_learner.classifiers import Classifier, Fit, spread
from cba_learner.classifiers.estimators import NearestNeighbours
from cba_learner.encoding import Examples, Floats
from cba_learner.model import Evidence
from cba_learner.rules import Rule

_TREES = 100
_LARGEST = np.iinfo(np.int32).max


class Forest(Classifier):
    """RandomForestClassifier(), or with `extra` ExtraTreesClassifier(max_features=None).

    It calls scikit-learn's tree builder itself, which grows the same trees several times faster.
    """

    def __init__(self, extra: bool) -> None:
        self._extra = extra

    def fit(self, examples: Examples, seed: int, previous: Fit | None = None) -> Fit:
        z, (taught, y) = examples.z.astype(np.float32), np.unique(examples.y, return_inverse=True)
        count, width = z.shape
        classes, targets = np.array([len(taught)]), y[:, None].astype(float)
        rng, trees = _generator(), []
        for tree_seed in _tree_seeds(seed):
            weights = None
            if not self._extra:
                rng.seed(tree_seed)
                weights = np.bincount(rng.randint(0, count, count), minlength=count).astype(float)
            rng.seed(tree_seed)
            kind, tried = (
                (RandomSplitter, width) if self._extra else (BestSplitter, int(width**0.5))
            )
            splitter = kind(Gini(1, classes), tried, 1, 0.0, rng, None)
            trees.append(Tree(width, classes, 1))
            builder = DepthFirstTreeBuilder(splitter, 2, 1, 0.0, _LARGEST, 0.0)
            builder.build(trees[-1], z, targets, weights, None)
        return _ForestFit(trees, examples)


@cache
def _generator() -> np.random.RandomState:
    return np.random.RandomState()


@cache
def _tree_seeds(seed: int) -> list[int]:
    return np.random.RandomState(seed).randint(_LARGEST, size=_TREES).tolist()


class _ForestFit(Fit):
    def __init__(self, trees: list[Any], examples: Examples) -> None:
        self._trees, self._examples, self._taught = trees, examples, np.unique(examples.y)
        self._shares = np.concatenate([tree.value[:, 0] for tree in trees])
        self._roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])[:, None]

    def scores(self, x: Floats) -> Floats:
        z = self._examples.scaling(x).astype(np.float32, order='C')
        leaves = np.array([tree.apply(z) for tree in self._trees]) + self._roots
        shares = self._shares.take(leaves, axis=0).mean(axis=0)
        return spread(shares, self._taught, self._examples.actions)


class Kernel(Classifier):
    """Logistic regression on up to 100 Nystroem features of a radial basis function kernel."""

    def fit(self, examples: Examples, seed: int, previous: Fit | None = None) -> Fit:
        if len(np.unique(examples.y)) == 1:
            return NearestNeighbours().fit(examples, seed)
        return _KernelFit(examples, seed)


class _KernelFit(Fit):
    def __init__(self, examples: Examples, seed: int) -> None:
        self._examples = examples
        self._map = Nystroem(n_components=min(100, len(examples)), random_state=seed)
        self._model = LogisticRegression(C=100, max_iter=300)
        self._model.fit(self._map.fit_transform(examples.z), examples.y)
        self._weights = self._map.normalization_.T @ self._model.coef_.T

    def scores(self, x: Floats) -> Floats:
        z = self._examples.scaling(x)
        similar = np.exp(-cdist(z, self._map.components_, 'sqeuclidean') / z.shape[1])
        logits = similar @ self._weights + self._model.intercept_
        if logits.shape[1] == 1:
            logits = np.column_stack([np.zeros(len(z)), logits])
        return spread(softmax(logits, axis=1), self._model.classes_, self._examples.actions)


class _Scored(SkactivemlClassifier):
    """Hands a strategy the probabilities that the policy has already worked out."""

    shares: Floats
    window: Any

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> _Scored:
        return self

    def predict_proba(self, X: Any) -> Floats:
        return self.shares

    def predict_freq(self, X: Any) -> Floats:
        """What StreamProbabilisticAL(metric='rbf') works out, without a refit at every step."""
        return self.window.predict_freq(X).sum(axis=1, keepdims=True) * self.shares


class Strategy(Rule):
    """A stream strategy of scikit-activeml, at its default budget of 10%."""

    def __init__(self, strategy: Any) -> None:
        super().__init__(unfamiliar=False)
        self._strategy, self._scored = strategy, _Scored()
        self._windowed: Examples | None = None

    def uncertain(self, evidence: Evidence) -> bool:
        return False

    def observe(self, evidence: Evidence) -> str:
        examples, strategy = evidence.model.examples, self._strategy
        state = examples.scaling(evidence.x[None])
        self._scored.shares = evidence.scores.clip(0)[None]
        given: dict[str, Any] = {'clf': self._scored}
        if isinstance(strategy, stream.StreamRandomSampling):
            given = {}
        probabilistic = isinstance(strategy, stream.StreamProbabilisticAL)
        if probabilistic and examples is not self._windowed:
            self._windowed = examples
            window = ParzenWindowClassifier(metric_dict={'gamma': 'mean'})
            self._scored.window = window.fit(examples.z, examples.y)
        asked, utilities = strategy.query(state, return_utilities=True, **given)
        more = {'budget_manager_param_dict': {'utilities': utilities}} if probabilistic else {}
        strategy.update(state, asked, **more)
        return 'uncertain' if len(asked) else ''


MODELS = {
    'extra_trees': lambda: Forest(extra=True),
    'kernel': Kernel,
    'forest': lambda: Forest(extra=False),
    'neighbours': NearestNeighbours,
}
STRATEGIES = {
    'variable': stream.VariableUncertainty,
    'split': stream.Split,
    'random_variable': stream.RandomVariableUncertainty,
    'probabilistic': stream.StreamProbabilisticAL,
    'random': stream.StreamRandomSampling,
}


def policy_for(method: str, task: Task, seed: int) -> Policy:
    """Build `auto`, `paper`, or a peer named as MODEL/STRATEGY."""
    if method == 'auto':
        return Policy(task, seed=seed)
    if method == 'paper':
        return Policy(task, 'gmm', 'adjustable', seed=seed)
    model, strategy = method.split('/')
    rule = Strategy(STRATEGIES[strategy](random_state=seed))
    return Policy(task, MODELS[model](), rule, seed=seed)
