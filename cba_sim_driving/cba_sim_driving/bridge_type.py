"""The highway as a robot that a configuration can name."""

from __future__ import annotations

import time
from typing import Any, ClassVar

from cba_lci.bridge import Driver
from cba_lci.bridge_type import BridgeType, Host
from cba_lci.picture import Picture
from cba_learner.errors import InputError, unknown
from cba_learner.schema import Schema, value
from cba_learner.task import Task
from cba_sim_driving.highway import SENSOR_NOISE, SHIFTS, STEP, Highway
from cba_sim_driving.picture import draw


class DrivingBridge(BridgeType):
    """The simulated car, on a road of its own."""

    properties: ClassVar[dict[str, Schema]] = {
        'seed': value('integer', 'Chooses the traffic and the noise.', default=0),
        'noise': value(
            'number', 'Standard deviation of the distances, in m.', minimum=0, default=SENSOR_NOISE
        ),
    }

    def check(self, settings: dict[str, Any], task: Task) -> None:
        sensed = Highway().sense()
        for name in task.action_names:
            if name not in SHIFTS:
                raise InputError(f'the car has an {unknown("action", name, SHIFTS)}')
        for feature in task.features:
            if feature.name not in sensed and not (feature.builtin or feature.communicated):
                raise InputError(f'the car has an {unknown("feature", feature.name, sensed)}')

    def driver(self, settings: dict[str, Any], host: Host) -> Driver:
        road = Highway(f'{settings["seed"]} {host.robot}', settings['noise'])
        return CarDriver(road, host)


class CarDriver(Driver):
    """Takes ten steps a second while it is commanded. In between, the road is paused."""

    def __init__(self, road: Highway, host: Host) -> None:
        self._road = road
        self._host = host
        self._due = 0.0

    def start(self) -> None:
        self.bridge.sense(self._road.sense(), paused=True)

    def act(self, action: str, timeout: float) -> None:
        command, now = self.bridge.command, time.monotonic()

        def arrive() -> None:
            if self.bridge.busy and self.bridge.command == command:
                self._road.act(action)
                self.bridge.finish(True, then=self._road.sense(), paused=True)

        # Counting from the last step keeps the pace whatever a decision took.
        self._due = (self._due if now - self._due < STEP / 2 else now) + STEP
        self._host.later(self._due - now, arrive)

    def halt(self) -> None:
        self.bridge.halted()
        self.start()

    def picture(self) -> Picture:
        return draw(self._road)
