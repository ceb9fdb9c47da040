"""Growing many decision trees at once, level by level."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from cba_learner.encoding import Examples, Floats, Integers

from .nodes import Nodes
from .prior import SplitPrior

_DEEPEST = 40
FEWEST_COLUMNS = 12
# So many values are placed at once, since that takes many times their memory.
_BLOCK = 250_000
# Of the Dirichlet distribution over a child's actions. Lower values favour pure children.
_CONCENTRATION = 0.4


class Grower:
    """Grows trees on the `used` examples until their leaves are pure.

    A split is drawn in proportion to its prior chance times the likelihood of the two children.
    It is among `tried` columns, by default more the more there are.
    """

    def __init__(
        self,
        examples: Examples,
        used: Integers,
        prior: SplitPrior,
        rng: np.random.Generator,
        tried: int | None = None,
        deepest: int = _DEEPEST,
    ) -> None:
        self._x, self._y = examples.x[used], examples.y[used]
        self._actions, self._chances, self._rng = examples.actions, prior.columns, rng
        width = len(prior.columns)
        self._tried = min(width, tried or max(FEWEST_COLUMNS, round(2 * math.sqrt(width))))
        self._deepest = deepest
        # A missing value sorts first, since it always goes to the left.
        order = np.where(np.isnan(self._x), -np.inf, self._x).T.argsort(axis=1)
        self._ranks = np.empty_like(order)
        np.put_along_axis(self._ranks, order, np.arange(len(used)), axis=1)
        self._values = np.take_along_axis(self._x.T, order, axis=1)
        self._places = np.empty(order.shape)
        for block in np.array_split(np.arange(width), 1 + order.size // _BLOCK):
            self._places[block] = prior.place(block[:, None], self._values[block])
        self._labels = self._y.astype(np.uint8)[order]
        sizes = np.arange(len(used) + 1)
        self._logs = np.log(sizes + _CONCENTRATION)
        self._log_totals = gammaln(sizes + _CONCENTRATION * len(examples.taught))

    def grow(self, members: NDArray[np.bool_]) -> Nodes:
        """Grow a tree for each row of a mask over the used examples. The roots come first."""
        nodes, rows = members.nonzero()
        levels: list[Nodes] = []
        first, width = 0, len(members)
        while width:
            counts = np.bincount(
                nodes * self._actions + self._y[rows], minlength=width * self._actions
            ).reshape(width, self._actions)
            levels.append(level := Nodes.leaves(counts, first))
            first += width
            mixed = (counts > 0).sum(axis=1) > 1
            if not mixed.any() or len(levels) == self._deepest:
                break
            nodes, rows = _within(mixed, nodes, rows)
            column, low, high = self._split(nodes, rows, counts[mixed])
            parted = high > low
            nodes, rows, right = _within(
                parted, nodes, rows, self._x[rows, column[nodes]] > low[nodes]
            )
            nodes = 2 * nodes + right
            at, width = np.flatnonzero(mixed)[parted], 2 * int(parted.sum())
            level.column[at] = column[parted]
            level.low[at], level.high[at] = low[parted], high[parted]
            level.left[at] = np.arange(first, first + width, 2)
        return Nodes.join(levels)

    def _split(
        self, nodes: Integers, rows: Integers, counts: Integers
    ) -> tuple[Integers, Floats, Floats]:
        """Return each node's column and gap. The gap is empty where no column parts its rows.

        Each candidate has a row of the working arrays, sorted by node and then by value.
        """
        count, sizes, each = len(self._y), counts.sum(axis=1), np.arange(len(counts))
        starts, owner = sizes.cumsum() - sizes, each.repeat(sizes)
        columns = self._candidates(nodes, rows, len(counts))
        keys = self._ranks.take((columns * count).take(nodes, axis=1) + rows) + nodes * count
        keys.sort(axis=1)
        keys += ((columns - each) * count).repeat(sizes, axis=1)

        # Moving one example to the left changes the likelihood by a term that depends only on how
        # many of its action have moved before, so the terms are the same for every column.
        groups, positions = counts.T.ravel(), np.arange(len(rows))
        earlier = positions - (groups.cumsum() - groups).repeat(groups)
        terms = self._logs[earlier] - self._logs[groups.repeat(groups) - 1 - earlier]
        merit = np.empty(keys.shape)
        by_action = self._labels.take(keys).argsort(axis=1, kind='stable')
        merit[np.arange(len(keys))[:, None], by_action] = terms
        merit.cumsum(axis=1, out=merit)
        moved = positions + 1 - starts[owner]
        merit -= self._log_totals[moved] + self._log_totals[sizes[owner] - moved]

        places, gaps = self._places.take(keys), np.zeros(keys.shape, np.float32)
        np.subtract(places[:, 1:], places[:, :-1], out=gaps[:, :-1])
        gaps[:, starts + sizes - 1] = 0
        # Dividing by exponential noise makes the largest a draw from the distribution.
        gaps /= self._rng.standard_exponential(keys.shape, np.float32) + np.float32(1e-9)
        with np.errstate(divide='ignore'):
            merit += np.log(np.fmax(gaps, 0))
        best = np.maximum.reduceat(merit, starts, axis=1)
        slot = (best + np.log(self._chances[columns])).argmax(axis=0)
        hits = np.flatnonzero(merit[slot[owner], positions] == best[slot, each][owner])
        cut = hits[np.searchsorted(hits, starts)]
        low, high = self._values.take([keys[slot, cut], keys[slot, cut + 1]])
        return columns[slot, each], low, high

    def _candidates(self, nodes: Integers, rows: Integers, count: int) -> Integers:
        """Draw columns for each node, mostly such in which two rows of unlike actions differ."""
        width = len(self._chances)
        if self._tried == width:
            return np.arange(width)[:, None].repeat(count, axis=1)
        one, other = np.empty((2, count), np.intp)
        one[nodes] = rows
        unlike = self._y[rows] != self._y[one][nodes]
        other[nodes[unlike]] = rows[unlike]
        waits = self._rng.standard_exponential((count, width)) / self._chances
        waits[~(np.abs(self._x[one] - self._x[other]) > 0)] *= 4
        return np.sort(waits.argpartition(self._tried, axis=1)[:, : self._tried]).T


def _within(kept: NDArray[np.bool_], nodes: Integers, *others: Any) -> tuple[Any, ...]:
    """Keep the rows of some nodes, and number those nodes afresh."""
    rows = kept[nodes]
    return (kept.cumsum() - 1)[nodes[rows]], *(other[rows] for other in others)
