"""The first paper's two measures of driving: collisions, and time spent in each lane."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from cba_sim_driving.highway import LANES, Highway
from cba_sim_driving.teacher import right_action

STEPS = 5000


@dataclass(frozen=True)
class Drive:
    """The share of steps in contact with another car, and the share in each lane."""

    collision_rate: float
    lane_shares: tuple[float, ...]

    def lane_distance(self, other: Drive) -> float:
        """Return the total variation distance between two drives' lane shares."""
        return sum(abs(a - b) for a, b in zip(self.lane_shares, other.lane_shares, strict=True)) / 2


def drive(choose: Callable[[Highway], str], seed: int | str, steps: int = STEPS) -> Drive:
    """Drive the road of a seed."""
    road, collisions, lanes = Highway(seed), 0, [0] * len(LANES)
    for _ in range(steps):
        road.act(choose(road))
        collisions += road.colliding
        lanes[road.lane] += 1
    return Drive(collisions / steps, tuple(count / steps for count in lanes))


def evaluate(
    policy: Callable[[Mapping[str, Any]], str], seed: int, steps: int = STEPS
) -> dict[str, float]:
    """Compare a policy with the scripted teacher, on a road that no lesson uses."""
    road = f'evaluation {seed}'
    own = drive(lambda highway: policy(highway.sense()), road, steps)
    distance = own.lane_distance(drive(right_action, road, steps))
    return {'collision_rate': own.collision_rate, 'lane_distance': distance}
