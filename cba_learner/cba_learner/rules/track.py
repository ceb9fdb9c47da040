"""A policy's track record: how its confidence has compared with the teacher's answers."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from cba_learner.classifiers import Classifier, Fit
from cba_learner.encoding import Floats
from cba_learner.model import Model

_REMEMBERED = 300
# A fit is kept for comparison each time the demonstrations have grown by this factor.
_MILESTONE = 1.15
# Fewer demonstrations than this have no earlier fit worth comparing with.
_FEWEST = 20
# Two ways in which confidence can mislead: its odds of a mistake are off by a factor, and some
# answers are contrary however sure it is. These are the values considered, and their prior.
_FACTORS = np.exp(np.linspace(-2, 2, 13))[:, None]
_CONTRARY = np.array([0, 0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.45])
_PRIOR = np.log([40, 6, 4, 3, 2, 1, 1, 1, 1]) - np.log(_FACTORS) ** 2


@dataclass(frozen=True)
class Track:
    """`likelihoods` weighs each way of misleading by the answers, of which later ones count more.

    Corrections are left out, since they are given only for mistakes. `earlier` holds past fits
    with their sizes, the first of them about half of the present one. `clashes` counts the
    demonstrations that contradict an earlier one of the very same state.
    """

    likelihoods: Floats
    earlier: tuple[tuple[int, Fit], ...]
    clashes: int

    @classmethod
    def of(cls, model: Model, classifier: Classifier, seed: int, previous: Model | None) -> Track:
        """Extend the previous model's track, or make one from a fit to the older half."""
        examples, count = model.examples, len(model.examples)
        old = previous.calibration if previous else cls(np.zeros_like(_PRIOR), (), 0)
        start = len(previous.examples) if previous else 0
        seen, judge = (start, previous.fit) if previous else (count, model.fit)
        likelihoods, earlier = old.likelihoods, old.earlier
        if count >= max(_FEWEST, 2 * start):
            seen = count // 2
            judge = classifier.fit(examples.subset(slice(seen)), seed)
        if seen < count and (not earlier or seen >= _MILESTONE * earlier[-1][0]):
            earlier = (*earlier, (seen, judge))
        while len(earlier) > 1 and 2 * earlier[1][0] <= count:
            earlier = earlier[1:]

        rows = seen + np.flatnonzero(~model.corrective[seen:])
        if len(rows := rows[:: 1 + len(rows) // _REMEMBERED]):
            shares = judge.probabilities(judge.scores(examples.x[rows]))
            risks = _risk(shares.max(axis=1)[:, None, None], _FACTORS, _CONTRARY)
            wrong = (shares.argmax(axis=1) != examples.y[rows])[:, None, None]
            fading = (1 - 1 / min(10 + count, _REMEMBERED)) ** len(rows)
            likelihoods = fading * likelihoods + np.log(np.where(wrong, risks, 1 - risks)).sum(0)
        return cls(likelihoods, earlier, old.clashes + _clashes(model, start))

    def risk(self, confidence: Floats | float) -> Floats:
        """Return the chance that the teacher would not choose an action of this probability."""
        posterior = softmax(self.likelihoods + _PRIOR)
        factor = np.exp((posterior * np.log(_FACTORS)).sum())
        return _risk(confidence, factor, (posterior * _CONTRARY).sum())


def _risk(confidence: Floats | float, factor: Floats, contrary: Floats) -> Floats:
    doubt = np.clip(1 - confidence, 1e-3, 1 - 1e-3)
    # The factor fades out towards a tie, which is a toss-up on any scale.
    odds = doubt / (1 - doubt) * factor ** np.maximum(1 - 2 * doubt, 0)
    return contrary + (1 - 2 * contrary) * odds / (1 + odds)


def _clashes(model: Model, start: int) -> int:
    x, y = np.nan_to_num(model.examples.x), model.examples.y
    rows = range(max(start, len(y) - _REMEMBERED), len(y))
    # Equal rows have equal sums, which rules out nearly all others cheaply.
    sums = x.sum(axis=1)
    suspects = ((row, np.flatnonzero(sums[:row] == sums[row])) for row in rows)
    return sum(bool((x[at[y[at] != y[row]]] == x[row]).all(axis=1).any()) for row, at in suspects)
