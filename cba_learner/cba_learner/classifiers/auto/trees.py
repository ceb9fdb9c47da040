"""A population of small decision trees, which each demonstration revises.

Trees suit a teacher who follows rules. A subtree is now and then grown again, and the simpler
explanation is kept, so the population drifts towards the shortest rules that fit.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from cba_learner.encoding import Examples, Floats, Integers

from .grower import FEWEST_COLUMNS, Grower
from .nodes import Nodes
from .prior import SplitPrior

_MOST_TREES = 48
_FEWEST_TREES = 6
# Trees times examples, beyond which there are fewer trees.
_CAPACITY = 60_000
# The examples of each round of scouts, and of the one shallow tree that surveys a large batch.
_SCOUTED = 200, 400
_SURVEYED, _SURVEY_DEPTH = 3000, 9
# The examples under all subtrees that one revision grows again.
_WORK = 2500
# The share of trees that get rivals although they were right.
_RESTLESS = 0.3
# So many of the worst trees give way to copies of better ones in each revision.
_CULLED = 2
# Each is a leaf's Dirichlet concentration, and the power of a split's prior chance.
_SEARCH = 0.1, 0.5
_SMOOTHING = 0.3, 0.35
# So many nodes are tested at once for a single state.
_UPPER_NODES = 3000
# How many examples a parent's shares count for in its child's.
_INHERITED = 0.5


class Trees:
    """Fully grown trees with two readings: one that trusts each leaf, and one that averages over
    all prunings, and so overlooks slips and noise."""

    def __init__(self, nodes: Nodes, count: int, examples: Examples, rng: np.random.Generator):
        self._nodes, self._roots = nodes, np.arange(count)
        self._levels = nodes.levels(self._roots)
        self._upper = sum(level[0] < _UPPER_NODES for level in self._levels[1:])
        self.prior = SplitPrior(examples, nodes, count)
        self._cuts = self.prior.cuts(nodes, rng)
        self.readings = self._readings(examples)

    @classmethod
    def plant(cls, examples: Examples, rng: np.random.Generator, like: int = 0) -> Trees:
        """Grow trees from nothing, after a few scouts have shown where to split.

        With `like`, there are as many trees as that number of examples would get.
        """
        prior, rows = SplitPrior(examples), np.arange(len(examples))

        def scout(size: int, trees: int, **limits: int) -> SplitPrior:
            scouted = np.sort(rng.permutation(rows)[:size])
            grower = Grower(examples, scouted, prior, rng, **limits)
            return SplitPrior(examples, grower.grow(np.ones((trees, len(scouted)), bool)), trees)

        for size in _SCOUTED:
            prior = scout(size, 6)
        tried, width = None, examples.x.shape[1]
        # Small samples miss what matters among many columns, so one tree tries them all on more.
        if len(rows) > _SCOUTED[-1] and width > FEWEST_COLUMNS:
            prior = scout(_SURVEYED, 1, tried=width, deepest=_SURVEY_DEPTH)
            tried = FEWEST_COLUMNS
        count = _population(like or len(examples))
        nodes = Grower(examples, rows, prior, rng, tried).grow(np.ones((count, len(rows)), bool))
        return cls(nodes, count, examples, rng)

    def leaves(self, x: Floats) -> Integers:
        """Return the leaves that states reach, by tree and state."""
        if len(x) == 1:
            return self._walk(x[0])[:, None]
        column, left, cuts, flat = self._nodes.column, self._nodes.left, self._cuts, x.ravel()
        at = self._roots.repeat(len(x))
        offsets = np.tile(np.arange(len(x)) * x.shape[1], len(self._roots))
        leaves, walks = at.copy(), np.arange(len(at))
        while len(at):
            for _ in range(3):
                at = left.take(at) + (flat.take(column.take(at) + offsets) > cuts.take(at))
            leaves[walks] = at
            going = np.flatnonzero(cuts.take(at) < np.inf)
            at, offsets, walks = at.take(going), offsets.take(going), walks.take(going)
        return leaves.reshape(-1, len(x))

    def revised(self, examples: Examples, rng: np.random.Generator) -> Trees:
        """Return the trees that take in the last example too."""
        nodes, roots = Nodes.join([self._nodes]), self._roots.copy()
        paths, wrong = self._insert(nodes, examples.x[-1], examples.y[-1], rng)
        depths = (paths[1:] != paths[:-1]).sum(axis=0)
        restless = np.flatnonzero(wrong | (rng.random(len(roots)) < _RESTLESS))
        restless = rng.permutation(restless.repeat(2))
        tops = paths[(rng.random(len(restless)) * depths[restless]).astype(np.intp), restless]
        sizes = nodes.counts[tops].sum(axis=1)
        tops = tops[(sizes <= _WORK) & ((sizes * (sizes <= _WORK)).cumsum() <= _WORK)]
        leaves = paths[-1, wrong]

        if len(targets := np.concatenate([leaves, tops])):
            members = nodes.reach(targets, examples.x)
            used = np.flatnonzero(members.any(axis=0))
            grown = Grower(examples, used, self.prior, rng).grow(members[:, used])
            mends, rivals = np.split(len(nodes) + np.arange(len(targets)), [len(leaves)])
            nodes = Nodes.join([nodes, replace(grown, left=grown.left + len(nodes))])
            nodes.graft(leaves, mends)
            levels = nodes.levels(np.concatenate([roots, rivals]))
            _, merit = self._evidence(nodes, levels, examples, *_SEARCH)
            gain = merit[rivals] - merit[tops] + rng.logistic(0, 0.5, len(tops))
            better = gain.argsort()[np.sort(gain) > 0]
            nodes.graft(tops[better], rivals[better])
            order = merit[roots].argsort(kind='stable')
            roots[order[:_CULLED]] = rng.choice(order[len(order) // 2 :], _CULLED)
        roots = roots[: _population(len(examples))]
        return Trees(nodes.compact(roots), len(roots), examples, rng)

    def _walk(self, x: Floats) -> Integers:
        """Walk one state down. A call costs as much as testing a thousand nodes, so all nodes of
        the upper levels are tested at once."""
        column, left, cuts, at = self._nodes.column, self._nodes.left, self._cuts, self._roots
        upper = slice(self._levels[self._upper][0])
        onward = left[upper] + (x.take(column[upper]) > cuts[upper])
        for _ in range(self._upper):
            at = onward[at]
        while np.count_nonzero(cuts[at] < np.inf):
            for _ in range(3):
                at = left[at] + (x[column[at]] > cuts[at])
        return at

    def _insert(
        self, nodes: Nodes, x: Floats, action: int, rng: np.random.Generator
    ) -> tuple[Integers, NDArray[np.bool_]]:
        """Count an example into `nodes`, and narrow the gaps on its way.

        Of a few draws of the cuts, each tree takes one that explains the example. Return its path
        by depth and tree, and the trees in which none did.
        """
        at, steps = np.tile(self._roots, (6, 1)), []
        for shares in rng.uniform(1e-9, 1, (len(self._levels), *at.shape)):
            steps.append(at)
            value, low, high = x[nodes.column[at]], nodes.low[at], nodes.high[at]
            beyond = (value >= high) | (value > (1 - shares) * low + shares * high)
            at = nodes.left[at] + (beyond & (value > low))
        explained = nodes.counts[at, action] > 0
        paths = np.array(steps)[:, explained.argmax(axis=0), self._roots]
        nodes.counts[paths, action] += 1
        parents, children = paths[:-1], paths[1:]
        right = children != nodes.left[parents]
        at = parents[(parents != children) & ~right]
        nodes.low[at] = np.fmax(nodes.low[at], x[nodes.column[at]])
        at = parents[right]
        nodes.high[at] = np.fmin(nodes.high[at], x[nodes.column[at]])
        return paths, ~explained.any(axis=0)

    def _evidence(
        self, nodes: Nodes, levels: list[Integers], examples: Examples, alpha: float, power: float
    ) -> tuple[Floats, Floats]:
        """Return each node's log likelihood as a leaf, and summed over all prunings below it."""
        sizes, every = nodes.counts.sum(axis=1), alpha * len(examples.taught)
        span = np.arange(len(examples) + 1)
        own = (gammaln(span + alpha) - gammaln(alpha))[nodes.counts].sum(axis=1)
        own -= (gammaln(span + every) - gammaln(every))[sizes]
        total, inner = own.copy(), nodes.splits()
        total[inner] = power * self.prior.log_chance(nodes, inner) - np.log(2)
        for at in map(nodes.splits, levels[-2::-1]):
            left = nodes.left[at]
            total[at] = np.logaddexp(own[at], total[at] + total[left] + total[left + 1])
        return own, total

    def _readings(self, examples: Examples) -> Floats:
        """Return what each leaf adds to the population's probabilities, by reading and action."""
        nodes, alpha = self._nodes, _SMOOTHING[0]
        own, total = self._evidence(nodes, self._levels, examples, *_SMOOTHING)
        stop, sizes = np.exp(own - total)[:, None], nodes.counts.sum(axis=1, keepdims=True)
        local = (nodes.counts + alpha * (examples.counts > 0)) / (
            sizes + alpha * len(examples.taught)
        )
        pruned, rest, sharp = stop * local, 1 - stop, nodes.counts / sizes
        for level, children in zip(self._levels, self._levels[1:], strict=False):
            parents, at = nodes.splits(level).repeat(2), slice(children[0], children[-1] + 1)
            pruned[at] = pruned[parents] + rest[parents] * pruned[at]
            rest[at] *= rest[parents]
            sharp[at] = (nodes.counts[at] + _INHERITED * sharp[parents]) / (sizes[at] + _INHERITED)
        return np.stack([sharp, pruned], axis=1) / len(self._roots)


def _population(examples: int) -> int:
    return max(_FEWEST_TREES, min(_CAPACITY // examples, _MOST_TREES))
