"""The driving domain of Chernova and Veloso (HRI 2008, section 5), in metres and seconds."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import Any

MPH = 0.44704
STEP = 0.1
SPEED = 60 * MPH
CAR_LENGTH = 4.5
SENSOR_RANGE = 25.0
SENSOR_NOISE = 0.5

LEFT_SHOULDER, LEFT, CENTRE, RIGHT, RIGHT_SHOULDER = LANES = range(5)
TRAFFIC_LANES = {LEFT: 'left_lane', CENTRE: 'centre_lane', RIGHT: 'right_lane'}
SHIFTS = {'left': -1, 'forward': 0, 'right': 1}

TASK: dict[str, Any] = {
    'features': [
        {'name': 'lane', 'type': 'discrete', 'values': list(LANES)},
        *({'name': name, 'unit': 'm'} for name in TRAFFIC_LANES.values()),
    ],
    'actions': [
        {'name': 'left', 'key': 'Left'},
        {'name': 'forward', 'key': 'Up'},
        {'name': 'right', 'key': 'Right'},
    ],
}

# Cars appear this far ahead. The gaps between them make a car that keeps to the centre lane
# touch another 30% of the time, and a faster car closes up on a slower one only so far.
_HORIZON = 60.0
_GAPS = {LEFT: (20.0, 70.0), CENTRE: (16.0, 41.0), RIGHT: (20.0, 70.0)}
_CLOSEST = 14.0


@dataclass
class Car:
    """Another car: how far ahead of ours its centre is, and the speed that it wants."""

    offset: float
    speed: float


class Highway:
    """Three traffic lanes between two shoulders. The traffic depends on the seed alone."""

    def __init__(self, seed: int | str = 0, noise: float = SENSOR_NOISE) -> None:
        self.lane = CENTRE
        self.travelled = 0.0
        self.cars: dict[int, list[Car]] = {lane: [] for lane in TRAFFIC_LANES}
        self._traffic, self._sensors = Random(f'traffic {seed}'), Random(f'sensors {seed}')
        self._noise = noise
        self._gaps = {lane: self._traffic.uniform(*_GAPS[lane]) for lane in TRAFFIC_LANES}
        for lane, cars in self.cars.items():
            cars.append(self._car(self._traffic.uniform(15.0, 45.0)))
            self._refill(lane)
        self._state = self._measure()

    @property
    def colliding(self) -> bool:
        """Whether our car touches another."""
        return any(abs(car.offset) < CAR_LENGTH for car in self.cars.get(self.lane, ()))

    def sense(self) -> dict[str, float]:
        """Return our lane, and each traffic lane's noisy distance to its nearest car."""
        return self._state

    def act(self, action: str) -> None:
        """Shift lanes or not, never off the road, and drive on for one step."""
        self.lane = min(max(self.lane + SHIFTS[action], LEFT_SHOULDER), RIGHT_SHOULDER)
        self.travelled += SPEED * STEP
        for lane, cars in self.cars.items():
            limit = float('inf')
            for car in reversed(cars):
                car.offset = min(car.offset + (car.speed - SPEED) * STEP, limit)
                limit = car.offset - _CLOSEST
            self._refill(lane)
            while cars[0].offset < -_HORIZON:
                del cars[0]
        self._state = self._measure()

    def _refill(self, lane: int) -> None:
        cars = self.cars[lane]
        while cars[-1].offset + self._gaps[lane] < _HORIZON:
            cars.append(self._car(cars[-1].offset + self._gaps[lane]))
            self._gaps[lane] = self._traffic.uniform(*_GAPS[lane])

    def _car(self, offset: float) -> Car:
        return Car(offset, self._traffic.uniform(20 * MPH, 40 * MPH))

    def _measure(self) -> dict[str, float]:
        state: dict[str, float] = {'lane': self.lane}
        for lane, name in TRAFFIC_LANES.items():
            nearest = min((car.offset for car in self.cars[lane]), key=abs)
            noisy = nearest + self._sensors.gauss(0.0, self._noise)
            state[name] = min(max(noisy, -SENSOR_RANGE), SENSOR_RANGE)
        return state
