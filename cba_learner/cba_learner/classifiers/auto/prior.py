"""Where trees are likely to split, as learned from where they have split so far."""

from __future__ import annotations

import numpy as np

from cba_learner.encoding import TINY, Examples, Floats, Integers

from .nodes import Nodes

_CELLS = 192
_ROUNDS = 6
# How much likelier a cut is at a value that other cuts share than at a new one.
_REUSE = 8.0
# What a cut counts for in the other columns of the same unit.
_KINSHIP = 0.6


class SplitPrior:
    """A teacher heeds few features, and uses the same few thresholds in many situations.

    `columns` is each column's chance of being split. Within a column, a cut is either uniform over
    its range, or at a value that lies in many gaps: Turnbull's estimate for censored values.
    """

    def __init__(self, examples: Examples, nodes: Nodes | None = None, trees: int = 1) -> None:
        width = examples.x.shape[1]
        least, most = np.nan_to_num(examples.bounds)
        self._least, self._span = least, np.where(most - least > TINY, most - least, 1)
        self._edges = np.array([0.0, 1.0])
        self._below = np.zeros((width, 2))
        self._totals = np.ones(width)
        used = np.zeros(width)
        if nodes is not None:
            inner, sizes = nodes.splits(), nodes.counts.sum(axis=1)
            left, column = nodes.left[inner], nodes.column[inner]
            weights = np.sqrt(np.minimum(sizes[left], sizes[left + 1])) / trees
            used = used + np.bincount(column, weights, width)
            real = (examples.encoding.kinds == 'real')[column]
            if real.any():
                self._learn_values(nodes, inner[real], weights[real], examples.encoding.units)
                self._totals = np.diff(self._place(np.arange(width), np.array([least, most])).T)
                self._totals = np.maximum(self._totals.ravel(), 1)
        used += 4 / width + 0.1 * used.mean()
        self.columns: Floats = used / used.sum()

    def place(self, column: Integers, value: Floats) -> Floats:
        """Return the chance of a cut below a value, give or take a constant for each column."""
        return self._place(column, value) / self._totals[column]

    def log_chance(self, nodes: Nodes, inner: Integers) -> Floats:
        """Return the logarithm of the chance of each split's column and gap."""
        column = nodes.column[inner]
        low, high = self.place(column, np.array([nodes.low[inner], nodes.high[inner]]))
        return np.log(self.columns[column] * np.maximum(high - low, 1e-12))

    def cuts(self, nodes: Nodes, rng: np.random.Generator) -> Floats:
        """Draw a cut in each node's gap."""
        inner = nodes.splits()
        column, low, high = nodes.column[inner], nodes.low[inner], nodes.high[inner]
        start, end = self._learned(column, np.array([low, high]))
        share, choice = rng.random((2, len(inner)))
        below, cells = self._below.ravel(), len(self._edges)
        cell = np.interp(start + share * (end - start), below, np.arange(len(below)))
        reused = np.interp(cell - column * cells, np.arange(cells), self._edges)
        fresh = choice * (end - start) <= (1 - choice) * (high - low) / self._span[column]
        drawn = np.where(fresh, low + share * (high - low), reused)
        cuts = nodes.low.copy()
        cuts[inner] = np.where((low < drawn) & (drawn < high), drawn, low)
        return cuts

    def _place(self, column: Integers, value: Floats) -> Floats:
        return (value - self._least[column]) / self._span[column] + self._learned(column, value)

    def _learned(self, column: Integers, value: Floats) -> Floats:
        cells = len(self._edges)
        position = np.interp(value, self._edges, np.arange(cells))
        cell = np.fmin(position, cells - 2).astype(np.intp)
        index = column * cells + cell
        before, after = self._below.take(index), self._below.take(index + 1)
        return before + (position - cell) * (after - before)

    def _learn_values(
        self, nodes: Nodes, inner: Integers, weights: Floats, units: Integers
    ) -> None:
        column, low, high = nodes.column[inner], nodes.low[inner], nodes.high[inner]
        ends = np.unique([low, high])
        self._edges = ends[np.linspace(0, len(ends) - 1, min(len(ends), _CELLS)).astype(np.intp)]
        shape = len(units), len(self._edges)
        first = column * shape[1] + np.searchsorted(self._edges, low, 'right') - 1
        last = column * shape[1] + np.searchsorted(self._edges, high, 'left')
        uniform = (high - low) / self._span[column]
        kin = (units[:, None] == np.arange(units.max() + 1)).astype(float)
        # A cell's chance is kept at its upper edge, so a running sum gives all that lies below.
        chances = np.full(shape, _REUSE / shape[1])
        for _ in range(_ROUNDS):
            below = chances.cumsum()
            pull = weights / (uniform + below[last] - below[first])
            steps = np.bincount(first + 1, pull, chances.size + 1)
            steps -= np.bincount(last + 1, pull, chances.size + 1)
            chances *= np.maximum(steps[:-1].cumsum(), 0).reshape(shape)
            chances += _KINSHIP * kin @ (kin.T @ chances)
            chances *= _REUSE / (chances.sum(axis=1, keepdims=True) + 1)
        self._below = chances.cumsum().reshape(shape)
