"""Seven AIBOs each find a beacon that has room for them, and stop at it."""

from __future__ import annotations

import cmath
import math
from typing import Any, ClassVar

from cba_lci.picture import Picture
from cba_sim_teams.floor import GAITS, Floor, sight_features, steer
from cba_sim_teams.world import Doing, Role, Sensed, World

BEACONS = (1, 2, 3)
CAPACITY = 3
# A robot within so many metres of a beacon occupies it.
REACH = 0.6
# For so many seconds all must have stood at their beacons.
_SETTLED = 3.0
_SIDE = 5.0
_RING = 1.8
_COLORS = ('e03c31', 'e8b90c', '9b59d0')
_GAIT_OF = {'Forward': 'forward', 'TurnLeft': 'left', 'TurnRight': 'right', 'Search': 'search'}


def _features(beacon: int) -> list[dict[str, Any]]:
    others = {'value': 'OccupiedBeaconID', 'combine': 'count', 'equals': beacon}
    return [
        *sight_features(f'B{beacon}'),
        {'name': f'B{beacon}_nr', 'tolerance': 0, 'from': others},
    ]


_AIBO = {
    'features': [
        *(feature for beacon in BEACONS for feature in _features(beacon)),
        {'name': 'OccupiedBeaconID', 'type': 'discrete', 'values': [0, *BEACONS], 'share': True},
    ],
    'actions': [
        {'name': 'Forward', 'key': 'Up'},
        {'name': 'TurnLeft', 'key': 'Left'},
        {'name': 'TurnRight', 'key': 'Right'},
        {'name': 'Stop', 'key': 'Down'},
        {'name': 'Search', 'key': 'S'},
    ],
}


class BeaconHoming(World):
    """All start in the centre. The goal is that all stand still, at most three at a beacon."""

    TASKS: ClassVar[dict[str, dict[str, Any]]] = {'aibo': _AIBO}
    CAST = tuple(Role(f'aibo_{number}', 'aibo', 'aibos') for number in range(1, 8))
    DURATIONS: ClassVar[dict[str, float]] = dict.fromkeys([*_GAIT_OF, 'Stop'], 1.0)
    TIME_LIMIT = 120.0

    def __init__(self, seed: int | str, robots: int) -> None:
        super().__init__(seed, robots)
        centre, turn = complex(_SIDE, _SIDE) / 2, self.rng.uniform(0, math.tau)
        self.beacons = {
            n: centre + cmath.rect(_RING, turn + n * math.tau / 3 + self.rng.uniform(-0.2, 0.2))
            for n in BEACONS
        }
        self.floor = Floor(_SIDE, _SIDE, self.rng, [])
        for _ in range(robots):
            self.floor.scatter(centre, 0.7)
        self._stood = [0.0] * robots

    @property
    def reached(self) -> bool:
        places = [self.occupied(robot) for robot in range(len(self.doing))]
        spread = 0 not in places and max(map(places.count, BEACONS)) <= CAPACITY
        return spread and min(self._stood) >= _SETTLED

    def occupied(self, robot: int) -> int:
        """Return the beacon that a robot is at, or 0."""
        place = self.floor.bodies[robot].place
        return next((n for n, beacon in self.beacons.items() if abs(beacon - place) < REACH), 0)

    def sense(self, robot: int) -> Sensed:
        state: dict[str, Any] = {'OccupiedBeaconID': self.occupied(robot)}
        for number, beacon in self.beacons.items():
            state |= self.floor.look(self.floor.bodies[robot], beacon, f'B{number}')
        return state

    def right_action(self, robot: int, state: Sensed) -> str:
        free = [n for n in BEACONS if state[f'B{n}_nr'] < CAPACITY]
        if state['OccupiedBeaconID'] in free:
            return 'Stop'
        seen = [(state[f'B{n}_d'], state[f'B{n}_a']) for n in free if state[f'B{n}_d'] is not None]
        gait = steer(min(seen)[1]) if seen else 'search'
        return next(action for action in _GAIT_OF if _GAIT_OF[action] == gait)

    def draw(self, robot: int) -> Picture:
        floor = self.floor
        shapes = [floor.ground('#3f6b45')]
        for (number, beacon), color in zip(self.beacons.items(), _COLORS, strict=True):
            shapes.append(floor.disc(beacon, REACH, f'#50{color}'))
            shapes.append(floor.disc(beacon, 0.2, f'#{color}', f'B{number}'))
        for index, body in enumerate(floor.bodies):
            shapes += floor.figure(body, '#e8e8e8', str(index + 1), index == robot)
        return Picture(floor.width, floor.height, shapes)

    def _perform(self, robot: int, doing: Doing, seconds: float) -> None:
        if doing.action == 'Stop':
            self._stood[robot] += seconds
        else:
            self._stood[robot] = 0.0
            self.floor.walk(self.floor.bodies[robot], *GAITS[_GAIT_OF[doing.action]], seconds)
