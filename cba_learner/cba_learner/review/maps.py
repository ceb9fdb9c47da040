"""A policy over two of its features, with the regions where it asks."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt

from cba_learner.encoding import Floats
from cba_learner.errors import InputError
from cba_learner.features import Feature, State, Value
from cba_learner.learner import Learner
from cba_learner.task import Task

_CELLS = 32
_MOST_POINTS = 400


def policy_map(learner: Learner, rows: Floats, x: str, y: str, at: State | None) -> dict[str, Any]:
    """Judge a grid over two features, with the others as in `at`, or else at typical values.

    `rows` are the demonstrations' codes. `actions` and `asks` have a row for each value of y, and
    `points` are demonstrations and `labels` places to name an action, as [x, y, action] in cells.
    An action is a position in the task, or -1 for none.
    """
    task, entries = learner.task, learner.current.snapshot.entries
    if not entries:
        raise InputError('nothing has been taught yet')
    base = task.state(at) if at else _typical(task, rows)
    shown = [task.features.index(task.feature(name)) for name in (x, y)]
    (xs, across), (ys, up) = (_axis(task.features[index], rows[:, index]) for index in shown)
    x, y = (task.feature_names[index] for index in shown)
    if x == y:
        ys, up = [None], np.zeros(len(rows))
    grid = [[learner.decide(base | {y: b} | {x: a}, observe=False) for a in xs] for b in ys]

    # Demonstrations with another category for a feature that is held belong on another map.
    here = np.isfinite(across + up)
    for index, feature in enumerate(task.features):
        if index not in shown and not feature.continuous and base[feature.name] is not None:
            here &= rows[:, index] == feature.code(base[feature.name])
    actions = np.array([[task.action_index(d.action) if d.action else -1 for d in r] for r in grid])
    return {
        'x': {'name': x, 'values': xs, 'even': task.feature(x).continuous},
        'y': {
            'name': y if x != y else '',
            'values': ys,
            'even': x != y and task.feature(y).continuous,
        },
        'held': {name: item for name, item in base.items() if name not in (x, y)},
        'actions': actions.tolist(),
        'labels': [(*_heart(actions == a), int(a)) for a in np.unique(actions) if a >= 0],
        'asks': [[decision.ask for decision in row] for row in grid],
        'points': [
            (float(across[i]), float(up[i]), entries[i].action)
            for i in np.flatnonzero(here)[-_MOST_POINTS:]
        ],
    }


def _heart(region: NDArray[np.bool_]) -> tuple[int, int]:
    """Return the column and row of the cell that lies deepest inside a region."""
    depth = distance_transform_edt(np.pad(region, 1))[1:-1, 1:-1]
    deepest = np.argwhere(depth == depth.max())
    row, column = deepest[len(deepest) // 2]
    return int(column), int(row)


def _categories(feature: Feature) -> list[Value]:
    return list(feature.values) or [False, True]


def _axis(feature: Feature, codes: Floats) -> tuple[list[Value], Floats]:
    """Return the value of each cell, and where each code lies, counted in cells."""
    if not feature.continuous:
        return _categories(feature), codes
    known = codes[np.isfinite(codes)]
    low, high = (known.min(), known.max()) if len(known) else (0.0, 0.0)
    pad = 0.0 if high > low else abs(low) / 2 or 1.0
    values = np.linspace(low - pad, high + pad, _CELLS)
    return values.tolist(), (codes - values[0]) / (values[-1] - values[0]) * (_CELLS - 1)


def _typical(task: Task, rows: Floats) -> State:
    state: State = {}
    for feature, codes in zip(task.features, rows.T, strict=True):
        known = codes[np.isfinite(codes)]
        if feature.optional and 2 * len(known) < len(codes):
            state[feature.name] = None
        elif feature.continuous:
            median = np.quantile(known, 0.5, method='lower') if len(known) else 0
            state[feature.name] = float(median)
        else:
            commonest = np.bincount(known.astype(int), minlength=1).argmax()
            state[feature.name] = _categories(feature)[commonest]
    return state
