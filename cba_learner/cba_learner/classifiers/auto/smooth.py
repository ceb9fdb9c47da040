"""Smooth boundaries: one Gaussian process for each pair of actions."""

from __future__ import annotations

from itertools import combinations

import numpy as np
from scipy.special import ndtr

from cba_learner.encoding import Examples, Floats, Integers

from .process import BIAS, MOST_POINTS, Process, learn

# Beyond these, only the most demonstrated actions and the most relevant columns take part.
_MOST_ACTIONS = 16
_MOST_COLUMNS = 64
# The new examples that all processes together look through in one fit.
_MOST_READ = 4000
_SUREST = 1e-4


class Smooth:
    """The processes of two actions or more, padded to one size so that all are read at once.

    Those of `old` are kept, and shown the examples that are new since.
    """

    def __init__(self, examples: Examples, relevance: Floats, old: Smooth | None = None) -> None:
        self._size = len(examples)
        actions = _largest(examples.counts, examples.taught, _MOST_ACTIONS)
        columns = _largest(relevance, np.flatnonzero(~examples.encoding.jumps), _MOST_COLUMNS)
        pairs = list(combinations(actions.tolist(), 2))
        self._processes: dict[tuple[int, int], Process] = {}
        for first, second in pairs:
            process = old._processes.get((first, second)) if old else None
            start = old._size if old and process else 0
            for rows in _batches(examples.y, start, (first, second), _MOST_READ // len(pairs)):
                process = learn(process, examples, first, rows, columns)
            assert process is not None
            self._processes[first, second] = process

        parts = list(self._processes.values())
        self._columns = np.array([part.columns for part in parts])
        self._centres = np.array([part.scaling.centre[part.columns] for part in parts])[:, None]
        self._spreads = np.array([part.scaling.scale[part.columns] for part in parts])[:, None]
        linear, curved, height = (
            np.array(scales)[:, None] ** 2
            for scales in zip(*(p.scales for p in parts), strict=True)
        )
        self._linear, self._curved, self._variance = linear, curved, 1 + height + BIAS
        size = max(len(part.rows) for part in parts)
        self._points = np.zeros((len(parts), len(columns), size))
        self._readers = np.zeros((len(parts), size, size + 1))
        for points, reader, part in zip(self._points, self._readers, parts, strict=True):
            count = len(part.rows)
            points[:, :count] = part.points.T
            reader[:count, 0], reader[:count, 1 : count + 1] = part.weights, part.whitener.T
        self._offsets = np.log(height)[..., None] - curved @ self._points**2 / 2
        self._firsts, self._seconds = np.eye(examples.actions)[np.array(pairs).T]
        self._known = np.isin(np.arange(examples.actions), actions)

    def shares(self, x: Floats) -> Floats:
        """Return probabilities by state and action. The working arrays are by pair and state."""
        z = (x[:, self._columns].swapaxes(0, 1) - self._centres) / self._spreads
        z[np.isnan(z)] = 0
        np.minimum(np.maximum(z, -1e6, out=z), 1e6, out=z)
        straight, bent = z * self._linear, z * self._curved
        kernel = bent @ self._points
        kernel += self._offsets
        kernel -= np.einsum('psc,psc->ps', bent, z)[..., None] / 2
        np.exp(kernel, out=kernel)
        kernel += straight @ self._points
        kernel += BIAS
        read = kernel @ self._readers
        mean, white = read[..., 0], read[..., 1:]
        variance = self._variance + np.einsum('psc,psc->ps', straight, z)
        variance -= np.einsum('psn,psn->ps', white, white)
        wins = ndtr(mean / np.sqrt(np.maximum(variance, 1))).T
        odds = (wins + _SUREST) / (1 + _SUREST - wins)
        # An action's probability is 1 over the sum of all actions' odds against it.
        shares = self._known / (1 + (1 / odds) @ self._firsts + odds @ self._seconds)
        return shares / shares.sum(axis=1, keepdims=True)


def _largest(values: Floats | Integers, among: Integers, count: int) -> Integers:
    return np.sort(among[np.argsort(-values[among], kind='stable')[:count]])


def _batches(y: Integers, start: int, pair: tuple[int, int], most: int) -> list[Integers]:
    """Deal a pair's examples from `start` on into batches, each with its share of both actions."""
    half = max(most, MOST_POINTS) // 2
    sides = [start + np.flatnonzero(y[start:] == action) for action in pair]
    rows = np.concatenate([side[::-1][:: 1 + len(side) // half] for side in sides])
    count = -(-2 * len(rows) // MOST_POINTS)
    return [rows[batch::count] for batch in range(count)]
