"""Decision trees side by side in flat arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cba_learner.encoding import Floats, Integers


@dataclass(frozen=True)
class Nodes:
    """A node's cut may lie anywhere in the gap from `low` to `high` between its examples' values.

    A missing value goes to the `left` child, and the right child comes next to that. A leaf is its
    own left child and has its gap at infinity, so a walk can go on past it. `counts` holds the
    number of a node's examples for each action.
    """

    column: Integers
    low: Floats
    high: Floats
    left: Integers
    counts: Integers

    @classmethod
    def leaves(cls, counts: Integers, first: int) -> Nodes:
        """Make leaves that are numbered from `first`."""
        low, high = np.full((2, len(counts)), np.inf)
        own = np.arange(first, first + len(counts))
        return cls(np.zeros_like(own), low, high, own, counts)

    @classmethod
    def join(cls, parts: Sequence[Nodes]) -> Nodes:
        """Put nodes one after another. Their children's numbers must allow for that already."""
        return cls(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))

    def __len__(self) -> int:
        return len(self.left)

    def splits(self, among: Integers | None = None) -> Integers:
        """Return the nodes that are no leaves."""
        if among is None:
            return np.flatnonzero(self.low < np.inf)
        return among[self.low[among] < np.inf]

    def levels(self, roots: Integers) -> list[Integers]:
        """Return the nodes at each depth, with siblings in pairs in their parents' order."""
        levels = [roots]
        while len(left := self.left[self.splits(levels[-1])]):
            levels.append(np.add.outer(left, (0, 1)).ravel())
        return levels

    def compact(self, roots: Integers) -> Nodes:
        """Copy whole trees, level by level, so that the roots come first."""
        kept = np.concatenate(self.levels(roots))
        nodes = Nodes(*(array.take(kept, axis=0) for array in vars(self).values()))
        inner = nodes.low < np.inf
        nodes.left[:] = np.where(inner, len(roots) + 2 * inner.cumsum() - 2, np.arange(len(nodes)))
        return nodes

    def graft(self, targets: Integers, sources: Integers) -> None:
        """Replace subtrees, in place, by others that were grown on the same examples."""
        for array in (self.column, self.low, self.high):
            array[targets] = array[sources]
        self.left[targets] = np.where(self.low[sources] < np.inf, self.left[sources], targets)

    def reach(self, targets: Integers, x: Floats) -> NDArray[np.bool_]:
        """Return, by target and by example of the trees, whether the example reaches that node."""
        parents, inner = np.arange(len(self)), self.splits()
        parents[self.left[inner]] = parents[self.left[inner] + 1] = inner
        inside = np.ones((len(targets), len(x)), bool)
        climbing, at = np.arange(len(targets)), targets
        while len(climbing := climbing[below := parents[at] != at]):
            child = at[below]
            at = parents[child]
            right = x.T[self.column[at]] > self.low[at, None]
            inside[climbing] &= right == (child != self.left[at])[:, None]
        return inside
