"""How like the demonstrations a state is."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from cba_learner.encoding import TINY, Examples, Floats, Integers

_GROSS = 10.0
# Among more values than this, the nearest example is sought in a shortlist: the nearest of each of
# so many stretches of examples, judged by the columns that weigh most.
_MOST_READ, _STRETCHES, _FEWEST_COLUMNS = 2_500_000, 256, 16


class Familiarity:
    """Distances between standardised states, and the bounds of all that was taught."""

    def __init__(self, examples: Examples, relevance: Floats | None = None) -> None:
        """`relevance` weighs the columns in distances. With none, all count alike."""
        encoding = examples.encoding
        self._scaling = examples.scaling
        weights = np.ones(len(encoding.kinds)) if relevance is None else relevance.copy()
        for angle in np.flatnonzero(encoding.jumps):
            weights[angle : angle + 3] = 0, *[weights[angle : angle + 3].mean()] * 2
        self._weights = np.sqrt(weights)
        self._points = (examples.z * self._weights).astype(np.float32)
        searched = max(_MOST_READ // len(examples), _FEWEST_COLUMNS)
        self._heaviest = np.argsort(-weights)[:searched] if searched < len(weights) else None
        self._searched = self._points
        if self._heaviest is not None:
            self._searched = self._points.take(self._heaviest, axis=1)
        self._halves = np.einsum('ij,ij->i', self._searched, self._searched) / 2

        low, high = examples.bounds
        size = np.fmax(np.abs(low), np.abs(high))
        size[size == 0] = 1
        # The range of a few values, or of a constant, says little about what is ordinary.
        count = np.maximum((~np.isnan(examples.x)).sum(axis=0), 1)
        slack = size * np.maximum(10 / count**2, 0.5 * (high == low))
        reach = np.where(encoding.kinds == 'real', np.maximum(2 * (high - low), slack), 0.5)
        reach[encoding.jumps | (encoding.kinds == 'circle')] = np.inf
        reach[np.isin(encoding.features, list(encoding.incomplete))] = np.inf
        self._low, self._high = low - reach, high + reach
        self._bounds = low, high
        self._per_size = np.where(encoding.kinds == 'flag', _GROSS, 1 / np.maximum(size, TINY))

    def nearest(self, x: Floats) -> tuple[int, float]:
        """Return the position of the example nearest to an encoded state, and its distance."""
        point = (self._scaling(x) * self._weights).astype(np.float32)
        if self._heaviest is None:
            index = int((self._halves - self._points.dot(point)).argmin())
        else:
            rows = _shortlist(self._halves - self._searched.dot(point[self._heaviest]))
            index = int(rows[((self._points[rows] - point) ** 2).sum(axis=1).argmin()])
        gap = self._points[index] - point
        return index, math.sqrt(gap.dot(gap))

    def outside(self, x: Floats) -> bool:
        """Whether an encoded state has a category that was never taught, or a measurement that
        lies beyond the taught range by more than twice its width."""
        return bool(np.count_nonzero(x < self._low) or np.count_nonzero(x > self._high))

    def stray(self, x: Floats) -> float:
        """Say from 0 to 1 how far an encoded state lies beyond the taught ranges.

        It is the mean over columns, each in units of its values' size and counting for at most 1.
        A category that was never taught, or one value of another magnitude, makes it 1.
        """
        low, high = self._bounds
        beyond = np.fmax(np.maximum(low - x, x - high) * self._per_size, 0)
        return 1.0 if beyond.max() >= _GROSS else float(np.minimum(beyond, 1).mean())

    @cached_property
    def spacing(self) -> float:
        """The mean distance from an example to the nearest that differs from it, or 0."""
        points = self._points.astype(float)
        lengths = np.einsum('ij,ij->i', points, points)
        sample = slice(None, None, -(-len(points) // 64))
        squares = lengths[sample, None] + lengths - 2 * points[sample] @ points.T
        squares[squares < 1e-9] = np.inf
        nearest = squares.min(axis=1)
        return float(np.sqrt(nearest).mean()) if np.isfinite(nearest).all() else 0.0


def _shortlist(costs: Floats) -> Integers:
    """Return the position of the least cost in each stretch, and the positions left over."""
    stretches = min(_STRETCHES, len(costs))
    length = len(costs) // stretches
    end = length * stretches
    best = costs[:end].reshape(stretches, length).argmin(axis=1) + np.arange(0, end, length)
    return np.append(best, np.arange(end, len(costs)))
