"""Finding demonstrations that their neighbours contradict."""

from __future__ import annotations

import numpy as np
from sklearn.tree import ExtraTreeClassifier

from cba_learner.encoding import Examples

# Many examples need fewer trees to be judged as surely, and each tree then sees only a sample.
_MOST_TREES, _FEWEST_TREES = 150, 20
_LARGEST_BAG = 3000
_LEAF = 3
# A longer list than this share would not be read, so only the worst are flagged.
_MOST_FLAGGED = 0.15


def likely_slips(examples: Examples) -> dict[int, int]:
    """Map the position of each likely slip to the action that outvotes it.

    Its neighbours are those that share a small leaf with it, so irrelevant features and units do
    not matter. An action that is too rare to fill a leaf is never flagged.
    """
    z, y, count = examples.z.astype(np.float32), examples.y, len(examples)
    rng = np.random.default_rng(0)
    votes = np.zeros((count, examples.actions))
    for seed in range(min(max(100_000 // count, _FEWEST_TREES), _MOST_TREES)):
        bag = rng.permutation(count)[: min(count - count // 10, _LARGEST_BAG)]
        tree = ExtraTreeClassifier(
            min_samples_leaf=_LEAF, max_features=min(z.shape[1], 60), random_state=seed
        ).fit(z[bag], y[bag])
        votes[:, tree.classes_] += tree.predict_proba(z, check_input=False)
    support = votes[np.arange(count), y] / votes.max(axis=1)
    support[np.bincount(y)[y] <= _LEAF] = 1
    worst = np.argsort(support, kind='stable')[: int(_MOST_FLAGGED * count)]
    return {int(index): int(votes[index].argmax()) for index in worst if support[index] < 1}
