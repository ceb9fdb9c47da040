"""Numbers from messages. These work alike on live messages and on those of a bag."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cba_learner.errors import InputError

# Radians. Angles come in single precision, and a beam on a sector's edge is inside.
_EDGE = 1e-5


def distances(ranges: Any, near: float, far: float, invalid: str = 'ignore') -> NDArray[Any]:
    """Read ranges as REP 117 says: -inf is too close to measure, and +inf is no return.

    NaN, zero and whatever else lies outside the sensor's limits is `invalid`: it is ignored, or
    counts as near or as far.
    """
    ranges = np.asarray(ranges, dtype=float)
    valid = np.isinf(ranges) | ((ranges >= near) & (ranges <= far) & (ranges > 0))
    if invalid != 'ignore':
        return np.clip(np.where(valid, ranges, near if invalid == 'near' else far), near, far)
    return np.clip(ranges[valid], near, far)


@dataclass(frozen=True)
class Sector:
    """The beams of a LaserScan from `start` counterclockwise to `end`, as one distance."""

    start: float
    end: float
    reduce: str = 'min'
    invalid: str = 'ignore'
    cap: float = math.inf

    def __call__(self, scan: Any) -> float:
        width = self.end - self.start
        width = width if width >= 0 else width % math.tau
        ranges = np.asarray(scan.ranges)
        angles = scan.angle_min + scan.angle_increment * np.arange(len(ranges))
        inside = (angles - self.start + _EDGE) % math.tau <= width + 2 * _EDGE
        if not inside.any():
            raise InputError('the scan has no beam in its sector')
        found = distances(ranges[inside], scan.range_min, scan.range_max, self.invalid)
        if not len(found):
            raise InputError('no beam in its sector is valid')
        found = np.minimum(found, self.cap)
        return float(found.min() if self.reduce == 'min' else found.mean())


def ranger(message: Any) -> float:
    """Return the distance in a sensor_msgs/Range."""
    found = distances([message.range], message.min_range, message.max_range)
    if not len(found):
        raise InputError('its range is invalid')
    return float(found[0])


def yaw(quaternion: Any) -> float:
    """Return the rotation about z. The quaternion need not have unit length."""
    x, y, z, w = quaternion.x, quaternion.y, quaternion.z, quaternion.w
    if not any((x, y, z, w)):
        raise InputError('its quaternion is all zero')
    return math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)


def place(item: Any) -> tuple[float, float]:
    """Return where a pose or a point is, in the plane."""
    point = getattr(item, 'position', item)
    return point.x, point.y


def distance(pose: Any, target: tuple[float, float]) -> float:
    """Return how far a target is."""
    return math.dist(place(pose), target)


def bearing(pose: Any, target: tuple[float, float]) -> float:
    """Return the turn that would face a target, from -pi to pi. Left is positive."""
    x, y = place(pose)
    heading = yaw(pose.orientation) if hasattr(pose, 'orientation') else pose.theta
    return math.remainder(math.atan2(target[1] - y, target[0] - x) - heading, math.tau)
