"""Smooth boundaries: one Gaussian process for each pair of actions."""

from __future__ import annotations

from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from cba_learner.encoding import Examples, Floats, Integers

from .process import BIAS, MOST_POINTS, Process, learn

# Beyond these, only the most demonstrated actions and the most relevant columns take part.
_MOST_ACTIONS = 16
_MOST_COLUMNS = 64
# The new examples that all processes together look through in one fit.
_MOST_READ = 4000
# The change of a column's centre or scale, as a share of its scale, that all processes follow.
_DRIFT = 0.25
_SUREST = 1e-4


class Smooth:
    """The processes of two actions or more. Those of `old` are shown what is new since."""

    def __init__(self, examples: Examples, relevance: Floats, old: Smooth | None = None) -> None:
        self._size = self._scaled_size = len(examples)
        self._scaling = examples.scaling
        self._columns = _largest(relevance, ~examples.encoding.jumps, _MOST_COLUMNS)
        rescaled = not old or not old._suits(self)
        if old and not rescaled:
            self._scaling, self._columns = old._scaling, old._columns
            self._scaled_size = old._scaled_size
        actions = _largest(examples.counts, examples.counts > 0, _MOST_ACTIONS)
        pairs = list(combinations(actions.tolist(), 2))
        self._processes: dict[tuple[int, int], Process] = {}
        for pair in pairs:
            process = old._processes.get(pair) if old else None
            start = old._size if old and process else 0
            batches = _batches(examples.y, start, pair, _MOST_READ // len(pairs))
            for rows in batches or [np.empty(0, np.intp)] * rescaled:
                process = learn(process, examples, pair[0], rows, self._scaling, self._columns)
            assert process is not None
            self._processes[pair] = process
        self._lay_out(list(self._processes.values()))
        self._losers = np.eye(examples.actions)[np.array(pairs).T[::-1].ravel()]
        self._one = np.where(np.isin(np.arange(examples.actions), actions), 1, np.inf)

    def shares(self, x: Floats) -> Floats:
        """Return probabilities by state and action. The working arrays are by pair and state."""
        z = self._scaling(x).take(self._columns, axis=1).astype(np.float32)
        linear, square = z @ self._linear, (z * z) @ self._square
        linear += self._constant
        size = self._readers.shape[1]
        exponent = linear[..., :size] + square[..., :1]
        read = np.exp(exponent, out=exponent) @ self._readers
        read += linear[..., size:]
        explained = (read[..., None, 1:] @ read[..., 1:, None])[..., 0, 0]
        variance = square[..., 1] - explained + self._variance
        lead = read[..., 0] / np.sqrt(np.maximum(variance, 1.0))
        wins = ndtr(lead.astype(float)) + _SUREST
        odds = wins / (1 + 2 * _SUREST - wins)
        # An action's probability is 1 over the sum of all actions' odds against it.
        shares = np.reciprocal(
            np.concatenate([odds, np.reciprocal(odds)]).T @ self._losers + self._one
        )
        return shares / np.add.reduce(shares, axis=1, keepdims=True)

    def _suits(self, new: Smooth) -> bool:
        """Whether these columns and their scaling can serve a while longer."""
        stale = new._size > 1.1 * self._scaled_size
        if stale and not np.array_equal(self._columns, new._columns):
            return False
        then, now = self._scaling, new._scaling
        drift = np.abs([now.centre - then.centre, now.scale - then.scale]) / now.scale
        return bool(drift[:, self._columns].max() < _DRIFT)

    def _lay_out(self, parts: list[Process]) -> None:
        """Pad the processes to one size, and multiply out all that does not depend on the state.

        What is linear in a state is the curved kernel's exponents, and the linear kernel's share
        of the mean and of the whitened kernel. The latter is large and mostly cancels, which is
        why it is multiplied out here, in double precision.
        """
        size, width = max(len(part.rows) for part in parts), len(self._columns)
        self._linear = np.zeros((len(parts), width, 2 * size + 1), np.float32)
        self._constant = np.zeros((len(parts), 1, 2 * size + 1), np.float32)
        self._square = np.zeros((len(parts), width, 2), np.float32)
        self._readers = np.zeros((len(parts), size, size + 1), np.float32)
        self._variance = np.zeros((len(parts), 1), np.float32)
        for i, part in enumerate(parts):
            count, (straight, bent, height) = len(part.rows), part.scales
            reader = np.column_stack([part.weights, part.whitener.T])
            curve, line = slice(count), slice(size, size + count + 1)
            self._readers[i, curve, : count + 1] = height**2 * reader
            self._linear[i, :, curve] = (part.points * bent**2).T
            self._linear[i, :, line] = (part.points * straight**2).T @ reader
            self._constant[i, 0, curve] = -(part.points**2 @ bent**2) / 2
            self._constant[i, 0, line] = BIAS * reader.sum(axis=0)
            self._square[i] = np.column_stack([-(bent**2) / 2, straight**2])
            self._variance[i] = 1 + height**2 + BIAS


def _largest(values: Floats | Integers, eligible: NDArray[np.bool_], count: int) -> Integers:
    among = np.flatnonzero(eligible)
    return np.sort(among[np.argsort(-values[among], kind='stable')[:count]])


def _batches(y: Integers, start: int, pair: tuple[int, int], most: int) -> list[Integers]:
    """Deal a pair's examples from `start` on into batches, each with its share of both actions."""
    half = max(most, MOST_POINTS) // 2
    sides = [start + np.flatnonzero(y[start:] == action) for action in pair]
    rows = np.concatenate([side[::-1][:: 1 + len(side) // half] for side in sides])
    count = -(-2 * len(rows) // MOST_POINTS)
    return [rows[batch::count] for batch in range(count)]
