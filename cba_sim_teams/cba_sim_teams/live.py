"""A team's world in real time, one episode after another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from cba_lci.picture import Picture, Shape
from cba_sim_teams.world import Sensed, World

# Seconds between an idle robot's states, and after which it counts as waiting for its teacher.
_STATE_INTERVAL = 0.2
_WAITING = 1.0


class Port(Protocol):
    """What commands a robot; Controller describes it."""

    action: str | None

    def report(self, features: Sensed) -> None: ...

    def done(self, ok: bool = True) -> None: ...


class LiveWorld:
    """Moves on whoever waits. Only deadlines do not near while a robot waits, so that a slow
    teacher never has an episode or a recess taken away."""

    def __init__(self, kind: type[World], seed: int | str, ports: Sequence[Port]) -> None:
        self.episodes = self.successes = 0
        self._kind = kind
        self._seed = seed
        self._ports = ports
        self._verdict = ''
        self._begin()

    def advance(self, seconds: float) -> None:
        """Obey the commands that have come, let time pass, and report."""
        world = self.world
        for robot, port in enumerate(self._ports):
            doing = world.doing[robot]
            if doing and doing.action != port.action:
                world.halt(robot)
            if port.action and port.action not in world.DURATIONS:
                port.done(ok=False)
            elif port.action and not world.doing[robot]:
                world.start(robot, port.action)
                self._idle[robot] = self._unreported[robot] = 0.0
        world.advance(seconds, teaching=max(self._idle) >= _WAITING)
        if world.reached or world.worked > world.TIME_LIMIT:
            self._conclude()
        for robot, port in enumerate(self._ports):
            if self.world.doing[robot] is None:
                self._idle[robot] += seconds
                self._unreported[robot] += seconds
                if port.action or self._unreported[robot] >= _STATE_INTERVAL:
                    self._unreported[robot] = 0.0
                    port.done()
                    port.report(self.world.sense(robot))

    def draw(self, robot: int) -> Picture:
        """Draw the world, above a line on how the episodes have gone."""
        picture = self.world.draw(robot)
        words = self.world.fault or f'Episode {self.episodes + 1}{self._verdict}'
        height, color = picture.width / 16, '#a02820' if self.world.fault else '#303030'
        middle = picture.width / 2, picture.height + height / 2
        line = Shape('rectangle', *middle, picture.width, height, color, words)
        return replace(picture, height=picture.height + height, shapes=[*picture.shapes, line])

    def _conclude(self) -> None:
        self.episodes += 1
        self.successes += self.world.reached and not self.world.fault
        self._verdict = f': {self.successes} of {self.episodes} have succeeded'
        self._begin()

    def _begin(self) -> None:
        robots = len(self._ports)
        self.world = self._kind(f'live {self._seed} {self.episodes}', robots)
        self._idle, self._unreported = [0.0] * robots, [0.0] * robots
