"""A few readable rules that approximate a policy."""

from __future__ import annotations

from dataclasses import dataclass
from types import EllipsisType

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from cba_learner import display
from cba_learner.encoding import Floats
from cba_learner.features import LARGEST, Feature, Value
from cba_learner.model import Model
from cba_learner.task import Task

_MOST_RULES = 12
_MOST_STATES = 3000
# A shorter list is preferred if it agrees with the policy nearly as often.
_SLACK = 0.01


@dataclass(frozen=True)
class RuleList:
    """Rules of which exactly one fits any state, each with its share of the states.

    `agreement` is how often they give the policy's action, on `checked` states that they were not
    made from: blends of neighbouring demonstrations.
    """

    rules: list[tuple[str, str, float]]
    agreement: float
    checked: int
    # The names of the features, those that matter most to the rules first.
    features: list[str]


def rule_list(task: Task, model: Model, rows: Floats) -> RuleList:
    """Approximate a model, given its demonstrations' codes."""
    rng = np.random.default_rng(0)
    samples = [_blends(task, model, rows, rng) for _ in range(3)]
    encoding = model.examples.encoding
    fit, choose, check = (
        (_columns(task, s), model.fit.scores(encoding(s)).argmax(axis=1)) for s in samples
    )
    # Smaller trees use no other columns than the largest, and constant ones cost them no time.
    largest = DecisionTreeClassifier(max_leaf_nodes=_MOST_RULES, random_state=0).fit(*fit)
    fit[0][:, largest.feature_importances_ == 0] = 0
    trees = [
        DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(*fit)
        for leaves in range(2, _MOST_RULES + 1)
    ]
    scores = [tree.score(*choose) for tree in trees]
    tree = next(t for t, score in zip(trees, scores, strict=True) if score >= max(scores) - _SLACK)
    tests, nodes = _tests(task), tree.tree_

    def walk(node: int, bounds: dict[int, tuple[float, float]]) -> list[tuple[str, str, float]]:
        """List the rules below a node, as one if they all give the same action."""
        action = task.action_names[tree.classes_[nodes.value[node, 0].argmax()]]
        on = {feature.name: feature for feature, _ in (tests[at] for at in sorted(bounds))}
        words = [
            _words(feature, {tests[at][1]: bounds[at] for at in bounds if tests[at][0] is feature})
            for feature in on.values()
        ]
        own = ('; '.join(words) or 'always', action, nodes.n_node_samples[node] / len(fit[1]))
        if nodes.children_left[node] < 0:
            return [own]
        at, cut = nodes.feature[node], nodes.threshold[node]
        low, high = bounds.get(at, (-np.inf, np.inf))
        below = walk(nodes.children_left[node], bounds | {at: (low, cut)})
        below += walk(nodes.children_right[node], bounds | {at: (cut, high)})
        return [own] if {rule[1] for rule in below} == {action} else below

    rules = sorted(walk(0, {}), key=lambda rule: -rule[2])
    weights = dict.fromkeys(task.feature_names, 0.0)
    for (feature, _), weight in zip(tests, tree.feature_importances_, strict=True):
        weights[feature.name] += weight
    features = sorted(weights, key=lambda name: -weights[name])
    return RuleList(rules, float(tree.score(*check)), len(check[1]), features)


def _blends(task: Task, model: Model, rows: Floats, rng: np.random.Generator) -> Floats:
    """Return states part of the way from a demonstration to the nearest of a few others."""
    z = model.examples.z
    first = rng.integers(len(rows), size=_MOST_STATES)
    others = rng.integers(len(rows), size=(8, _MOST_STATES))
    gaps = np.array([((z[other] - z[first]) ** 2).sum(axis=1) for other in others])
    start, end = rows[first], rows[others[gaps.argmin(axis=0), np.arange(_MOST_STATES)]]
    moving = np.isfinite(start) & np.isfinite(end) & [f.type == 'real' for f in task.features]
    step = np.subtract(end, start, out=np.zeros_like(start), where=moving)
    return start + step * rng.uniform(0, 0.5, (_MOST_STATES, 1))


def _tests(task: Task) -> list[tuple[Feature, Value | EllipsisType]]:
    """List what a rule can test: that a feature equals a value, or (with ...) its size."""
    return [
        (feature, item)
        for feature in task.features
        for item in [
            *([...] if feature.continuous else feature.values or [True]),
            *[None] * (feature.optional and not feature.continuous),
        ]
    ]


def _columns(task: Task, rows: Floats) -> Floats:
    """Return a column for each test. A missing measurement counts as lower than any."""
    columns, by_name = [], dict(zip(task.feature_names, rows.T, strict=True))
    for feature, item in _tests(task):
        codes = by_name[feature.name]
        if item is ...:
            columns.append(np.where(np.isfinite(codes), codes, -4 * LARGEST))
        else:
            columns.append(~np.isfinite(codes) if item is None else codes == feature.code(item))
    return np.column_stack(columns)


def _words(feature: Feature, bounds: dict[Value | EllipsisType, tuple[float, float]]) -> str:
    """Word all the tests of one feature as one condition."""
    name = feature.name
    if not feature.continuous:
        every = [*(feature.values or (False, True)), *[None] * feature.optional]
        equal = [item for item in every if item in bounds and bounds[item][0] > 0]
        left = equal or [item for item in every if item not in bounds]
        others = [item for item in every if item not in left]
        if len(left) <= len(others) + 1:
            return f'{name} is {" or ".join(map(display.value, left))}'
        return f'{name} is not {" or ".join(map(display.value, others))}'
    low, high = bounds[...]
    if high < -LARGEST:
        return f'{name} is absent'
    over, most = (f'{display.value(float(cut))} {feature.unit}'.strip() for cut in (low, high))
    if low > -LARGEST:
        return f'{name} > {over}' if high == np.inf else f'{over} < {name} ≤ {most}'
    if high == np.inf:
        return f'{name} is present'
    return f'{name} ≤ {most}' + ' (or absent)' * (feature.optional and low == -np.inf)
