"""Finding demonstrations that their neighbours contradict."""

from __future__ import annotations

import numpy as np
from sklearn.tree import ExtraTreeClassifier

from cba_learner.encoding import Examples

_TREES = 60
_LARGEST_BAG = 4000
# A demonstration is flagged when the others give its own action less than this share of votes.
_SUPPORT = 0.3
# An action taught fewer times than this cannot be vouched for by others, so none is flagged.
_FEWEST = 4


def likely_slips(examples: Examples) -> dict[int, int]:
    """Map the position of each likely slip to the action that its neighbours suggest.

    Neighbours are those that share a leaf in trees grown without it, so irrelevant features and
    units do not matter.
    """
    z, y, count = examples.z.astype(np.float32), examples.y, len(examples)
    rng = np.random.default_rng(0)
    votes = np.zeros((count, examples.actions))
    for seed in range(_TREES if count > _FEWEST else 0):
        order = rng.permutation(count)
        bag, rest = np.split(order, [min(int(0.7 * count), _LARGEST_BAG)])
        tree = ExtraTreeClassifier(max_features=min(z.shape[1], 30), random_state=seed)
        tree.fit(z[bag], y[bag])
        votes[rest, tree.predict(z, check_input=False)[rest]] += 1
    own, total = votes[np.arange(count), y], votes.sum(axis=1)
    flagged = (
        (own < _SUPPORT * total) & (votes.argmax(axis=1) != y) & (np.bincount(y)[y] >= _FEWEST)
    )
    return {int(index): int(votes[index].argmax()) for index in np.flatnonzero(flagged)}
