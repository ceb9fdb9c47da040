"""A Gaussian process that tells two actions apart, fitted by expectation propagation.

See Rasmussen and Williams, Gaussian Processes for Machine Learning, sections 3.6 and 5.5. The
kernel is linear plus squared-exponential, and both parts learn a scale for each column.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.special import ndtr

from cba_learner.encoding import Examples, Floats, Integers, Scaling

# The variance of the boundary's offset.
BIAS = 25.0
# It keeps so many examples: those that bear most on the boundary.
MOST_POINTS = 112
# The prior's centre for the linear and the curved part's scales, and for the curved part's height.
_LINEAR, _CURVED, _HEIGHT = 8.0, 0.7, 3.0
# The prior's spread for the logarithm of one column's scale, and for that of a whole part.
_COLUMN_SPREAD, _PART_SPREAD = 1.0, 1.5
_SLIPS = 0.01
_STEP = 0.15


@dataclass(frozen=True)
class Process:
    """`rows` and `columns` pick its `points` from the standardised examples.

    `sites` holds each point's precision and its precision times mean. `logs` holds logarithms of
    the linear scales, the curved scales and the height, and `pace` their last change. For a vector
    k of kernel values, the mean is `weights @ k`, and `whitener @ k` is what the variance loses.
    """

    rows: Integers
    columns: Integers
    points: Floats
    sites: Floats
    logs: Floats
    pace: Floats
    weights: Floats
    whitener: Floats

    @property
    def scales(self) -> tuple[Floats, Floats, float]:
        """The linear and the curved scales of its columns, and the height."""
        return _scales(self.logs, self.columns)


def learn(
    old: Process | None,
    examples: Examples,
    action: int,
    new: Integers,
    scaling: Scaling,
    columns: Integers,
) -> Process:
    """Add the examples at `new`, and move the scales a step up the evidence.

    The process is positive for `action`.
    """
    width = examples.x.shape[1]
    root = math.sqrt(len(columns))
    centre = np.log([_LINEAR / root, _CURVED / root, _HEIGHT]).repeat([width, width, 1])
    rows, sites, logs, pace = new, np.zeros((2, len(new))), centre, np.zeros_like(centre)
    if old:
        kept = np.sort(np.argsort(-np.abs(old.weights), kind='stable')[:MOST_POINTS])
        rows, sites = np.concatenate([old.rows[kept], new]), np.hstack([old.sites[:, kept], sites])
        logs, pace = old.logs, old.pace
    points = scaling(examples.x[rows])[:, columns]
    signs = np.where(examples.y[rows] == action, 1.0, -1.0)
    varied = np.concatenate([columns, width + columns, [2 * width]])

    for sweeps in (2, 1) if old and len(new) <= 1 else (3, 1, 1):
        linear, curved, height = _scales(logs, columns)
        straight, bent = points * linear, points * curved
        halves = np.einsum('ij,ij->i', bent, bent) / 2
        curve = height**2 * np.exp(np.minimum(bent @ bent.T - halves - halves[:, None], 0))
        kernel = curve + straight @ straight.T + BIAS
        for _ in range(sweeps):
            sites = _propagate(kernel, sites, signs)
        whitener, weights = _posterior(kernel, sites)
        fitted = Process(rows, columns, points, sites, logs, pace, weights, whitener)
        gradient = np.zeros_like(logs)
        gradient[varied] = _slope(fitted, straight, bent, curve) - _pull((logs - centre)[varied])
        pace = pace / 2 + _STEP * gradient / np.hypot(1, gradient)
        logs = logs + pace
    return fitted


def _scales(logs: Floats, columns: Integers) -> tuple[Floats, Floats, float]:
    linear, curved = np.exp(logs[:-1].reshape(2, -1)[:, columns])
    return linear, curved, math.exp(logs[-1])


def _posterior(kernel: Floats, sites: Floats) -> tuple[Floats, Floats]:
    root = np.sqrt(sites[0])
    matrix = root[:, None] * kernel * root
    matrix.flat[:: len(root) + 1] += 1
    factor = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)[0]
    whitener = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0] * root
    return whitener, sites[1] - whitener.T @ (whitener @ (kernel @ sites[1]))


def _propagate(kernel: Floats, sites: Floats, signs: Floats) -> Floats:
    """Update all sites at once, damped, for a probit likelihood that allows for slips."""
    whitener, weights = _posterior(kernel, sites)
    white = whitener @ kernel
    variance = np.maximum(kernel.diagonal() - np.einsum('ij,ij->j', white, white), 1e-9)
    cavity = 1 / np.maximum(1 / variance - sites[0], 1e-9)
    mean = cavity * (kernel @ weights / variance - sites[1])
    width = np.sqrt(1 + cavity)
    lead = signs * mean / width
    density = np.exp(-(lead**2) / 2) / math.sqrt(math.tau)
    ratio = density / (_SLIPS / (1 - 2 * _SLIPS) + ndtr(lead))
    pull, bend = signs * ratio / width, np.maximum(ratio * (ratio + lead), 1e-9) / width**2
    fresh = np.array([bend, pull + mean * bend]) / (1 - cavity * bend)
    return sites + 0.7 * (fresh - sites)


def _slope(process: Process, straight: Floats, bent: Floats, curve: Floats) -> Floats:
    """Return the gradient of the log evidence by the logarithms of the scales."""
    slope = np.outer(process.weights, process.weights) - process.whitener.T @ process.whitener
    curve = curve * slope
    linear = np.einsum('ij,ij->j', slope @ straight, straight)
    curved = 2 * (np.einsum('ij,ij->j', curve @ bent, bent) - curve.sum(axis=1) @ bent**2)
    return np.concatenate([linear, curved, [curve.sum()]])


def _pull(offsets: Floats) -> Floats:
    """Return the prior's pull on logarithms that lie so far from its centre."""
    parts = offsets[:-1].reshape(2, -1)
    common = parts.mean(axis=1, keepdims=True)
    pulls = (parts - common) / _COLUMN_SPREAD**2 + common / parts.shape[1] / _PART_SPREAD**2
    return np.append(pulls, offsets[-1] / _PART_SPREAD**2)
