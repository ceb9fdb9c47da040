"""Turning states into the columns of numbers that classifiers take."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cba_learner.features import Value
from cba_learner.task import Task

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

UNRECORDED = math.inf
# A scale below this counts as none, so that dividing by it cannot overflow.
TINY = 1e-100


def codes(task: Task, state: Mapping[str, Value]) -> Floats:
    """Return one number for each feature of a clean state.

    It is NaN for an absent value, and UNRECORDED for one that the state lacks.
    """
    values = [state.get(name, UNRECORDED) for name in task.feature_names]
    for index, feature in task.discrete:
        if feature.name in state:
            values[index] = feature.code(values[index])
    return np.array(values, float)


class Encoding:
    """The columns for a task. `features` gives each column's feature, and `kinds` its kind:

    - real: a measurement, a discrete feature's number, or an angle between -pi and pi
    - flag: 0 or 1, for a boolean, one discrete value, or that a value is present or recorded
    - circle: an angle's sine or cosine
    """

    def __init__(self, task: Task, incomplete: frozenset[int] = frozenset()) -> None:
        """`incomplete` holds the features that some demonstration never recorded."""
        self.task = task
        self.incomplete = incomplete
        columns: list[tuple[int, str, float]] = []
        self._numbers: dict[int, Floats] = {}
        for index, feature in enumerate(task.features):
            if feature.type == 'angle':
                parts = ('bearing', 'sine', 'cosine')
                columns += [(index, part, math.tau / feature.period) for part in parts]
            elif feature.type == 'discrete':
                count = len(feature.values)
                if count > 2 and not any(isinstance(value, str) for value in feature.values):
                    self._numbers[len(columns)] = np.array(feature.values, float)
                    columns.append((index, 'real', 0))
                columns += [(index, 'equal', code) for code in range(count == 2, count)]
            else:
                columns.append((index, 'real' if feature.type == 'real' else 'equal', 1))
            columns += [(index, 'present', 0)] * feature.optional
            columns += [(index, 'recorded', 0)] * (index in incomplete)
        features, steps, arguments = (np.array(part) for part in zip(*columns, strict=True))
        self.features: Integers = features
        self.kinds = np.select(
            [np.isin(steps, ('real', 'bearing')), np.isin(steps, ('sine', 'cosine'))],
            ['real', 'circle'],
            'flag',
        )
        # Columns that say whether there is a value, and so have one themselves in every state.
        self.markers = np.isin(steps, ('present', 'recorded'))
        # An angle's own value jumps at pi, so it suits thresholds but not distances.
        self.jumps = steps == 'bearing'
        # Measurements in one unit have one number here, and each other column has its own.
        units = [
            f'in {task.features[feature].unit}' if kind == 'real' else str(column)
            for column, (feature, kind) in enumerate(zip(features, self.kinds, strict=True))
        ]
        self.units: Integers = np.unique(units, return_inverse=True)[1]
        self._steps = [
            (str(step), np.flatnonzero(steps == step), arguments[steps == step])
            for step in np.unique(steps)
            if step != 'real'
        ]

    def __call__(self, rows: Floats) -> Floats:
        """Encode rows of codes. A column whose feature has no value is NaN."""
        x = rows.take(self.features, axis=1)
        if not self._steps and not self._numbers:
            return x
        known, recorded = np.isfinite(x), x != UNRECORDED
        x[~known] = 0
        for column, numbers in self._numbers.items():
            x[:, column] = numbers[x[:, column].astype(int)]
        for step, columns, argument in self._steps:
            match step:
                case 'equal':
                    x[:, columns] = x[:, columns] == argument
                case 'bearing':
                    x[:, columns] = (x[:, columns] * argument + math.pi) % math.tau - math.pi
                case 'sine':
                    x[:, columns] = np.sin(x[:, columns] * argument)
                case 'cosine':
                    x[:, columns] = np.cos(x[:, columns] * argument)
                case 'present':
                    x[:, columns] = known[:, columns]
                case 'recorded':
                    x[:, columns] = recorded[:, columns]
        x[~(known | self.markers)] = math.nan
        return x


@dataclass(frozen=True)
class Scaling:
    """Shifts and scales that free columns of their units. A missing value becomes the centre."""

    centre: Floats
    scale: Floats

    @classmethod
    def of(cls, x: Floats, encoding: Encoding) -> Scaling:
        """Give measurements a standard deviation of 1, and leave flags and circles as they are."""
        known = ~np.isnan(x)
        count = np.maximum(known.sum(axis=0), 1)
        centre = np.where(known, x, 0).sum(axis=0) / count
        spread = np.sqrt((np.where(known, x - centre, 0) ** 2).sum(axis=0) / count)
        # A constant's only clue to its unit is its size.
        size = np.where(np.abs(centre) < TINY, 1, np.abs(centre))
        scale = np.where(spread > 1e-12 * size, spread, size)
        return cls(centre, np.where(encoding.kinds == 'real', scale, 1))

    def __call__(self, x: Floats) -> Floats:
        """Return standardised rows, with no NaN, and small enough for single precision."""
        z = (x - self.centre) / self.scale
        z[np.isnan(z)] = 0
        return np.minimum(np.maximum(z, -1e12, out=z), 1e12, out=z)


@dataclass(frozen=True)
class Examples:
    """What a classifier is fitted to, oldest first: encoded states and their actions' positions.

    In `x` a missing value is NaN. `z` is the same, standardised and with none missing.
    """

    x: Floats
    y: Integers
    encoding: Encoding

    def __len__(self) -> int:
        return len(self.y)

    @property
    def actions(self) -> int:
        """The number of the task's actions, taught or not."""
        return len(self.encoding.task.actions)

    @cached_property
    def counts(self) -> Integers:
        """The number of examples of each action."""
        return np.bincount(self.y, minlength=self.actions)

    @cached_property
    def taught(self) -> Integers:
        """The positions of the actions that have an example."""
        return np.flatnonzero(self.counts)

    @cached_property
    def bounds(self) -> Floats:
        """Each column's least value, and its greatest. Both are NaN where it has none."""
        return np.array([np.fmin.reduce(self.x), np.fmax.reduce(self.x)])

    @cached_property
    def scaling(self) -> Scaling:
        """What turns `x` into `z`."""
        return Scaling.of(self.x, self.encoding)

    @cached_property
    def z(self) -> Floats:
        """The standardised states."""
        return self.scaling(self.x)

    def subset(self, rows: NDArray[Any] | slice) -> Examples:
        """Return the examples that an index, a mask or a slice picks."""
        return Examples(self.x[rows], self.y[rows], self.encoding)
