"""Robots that walk on a floor, see what is before them, and get in each other's way.

A place is a complex number in metres, with y upwards. A bearing to the left is positive.
"""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass
from random import Random
from typing import Any

from cba_lci.picture import Shape
from cba_sim_teams.world import MARK

RADIUS = 0.14
SIGHT = 4.5
FIELD_OF_VIEW = math.radians(110)

# An AIBO's speed and rate of turning for each way of walking.
GAITS = {'forward': (0.3, 0.0), 'left': (0.0, 0.5), 'right': (0.0, -0.5), 'search': (0.05, 1.2)}
# The standard deviations of a bearing, of a distance as a share of it, and of an AIBO's step.
_BEARING_NOISE = 0.03
_DISTANCE_NOISE = 0.03
_SLIP = 0.1
# The scripted teacher has an AIBO turn while its goal is further to the side than this.
_AHEAD = 0.35


@dataclass(eq=False)
class Body:
    """A round robot. Of two that collide, the heavier gives way less."""

    place: complex
    heading: float
    weight: float = 1.0


@dataclass
class Floor:
    """A walled rectangle with bodies on it."""

    width: float
    height: float
    rng: Random
    bodies: list[Body]

    def scatter(self, centre: complex, spread: float) -> None:
        """Add a body at a free place near a centre, facing anywhere."""
        while True:
            place = centre + cmath.rect(spread * self.rng.random() ** 0.5, self._any_angle())
            if all(abs(place - body.place) > 2 * RADIUS for body in self.bodies):
                self.bodies.append(Body(place, self._any_angle()))
                return

    def walk(self, body: Body, speed: float, turning: float, seconds: float) -> None:
        """Walk as legs do, never quite as meant."""
        body.heading += self.rng.gauss(turning * seconds, _SLIP / 2 * seconds**0.5)
        self.move(body, cmath.rect(speed * seconds * self.rng.gauss(1, _SLIP), body.heading))

    def move(self, body: Body, step: complex) -> None:
        """Move a body, which slides along walls and others, and shoves those a little."""
        body.place = self._inside(body.place + step)
        for other in self.bodies:
            gap = body.place - other.place
            if other is not body and 0 < abs(gap) < 2 * RADIUS:
                overlap = gap / abs(gap) * (2 * RADIUS - abs(gap))
                shove = body.weight / (body.weight + 3 * other.weight)
                body.place = self._inside(body.place + overlap * (1 - shove))
                other.place = self._inside(other.place - overlap * shove)

    def look(self, body: Body, target: complex, name: str) -> dict[str, float | None]:
        """Return a target's bearing as NAME_a and distance as NAME_d, absent if it is unseen."""
        distance, direction = cmath.polar(target - body.place)
        bearing = math.remainder(direction - body.heading, math.tau)
        if distance > SIGHT or abs(bearing) > FIELD_OF_VIEW / 2:
            return {f'{name}_a': None, f'{name}_d': None}
        return {
            f'{name}_a': round(self.rng.gauss(bearing, _BEARING_NOISE), 3),
            f'{name}_d': round(distance * self.rng.gauss(1, _DISTANCE_NOISE), 3),
        }

    def ground(self, color: str) -> Shape:
        """Draw the floor itself."""
        return Shape('rectangle', self.width / 2, self.height / 2, self.width, self.height, color)

    def disc(self, place: complex, radius: float, color: str, label: str = '') -> Shape:
        """Draw a disc."""
        y = self.height - place.imag
        return Shape('ellipse', place.real, y, 2 * radius, 2 * radius, color, label)

    def figure(self, body: Body, color: str, label: str, marked: bool) -> list[Shape]:
        """Draw a robot with its head. A marked one has a ring, and the edges of its view."""
        shapes = [self.disc(body.place, 1.5 * RADIUS, MARK)] * marked
        for side in (-0.5, 0.5) if marked else ():
            edge = body.heading + side * FIELD_OF_VIEW
            dots = (body.place + cmath.rect(0.15 * n, edge) for n in range(2, 8))
            shapes += [self.disc(dot, 0.02, MARK) for dot in dots if dot == self._inside(dot)]
        shapes.append(self.disc(body.place + cmath.rect(RADIUS, body.heading), 0.06, '#202020'))
        return [*shapes, self.disc(body.place, RADIUS, color, label)]

    def _inside(self, place: complex) -> complex:
        x = min(max(place.real, RADIUS), self.width - RADIUS)
        return complex(x, min(max(place.imag, RADIUS), self.height - RADIUS))

    def _any_angle(self) -> float:
        return self.rng.uniform(-math.pi, math.pi)


def sight_features(name: str, **of_distance: Any) -> list[dict[str, Any]]:
    """Describe the two features that `Floor.look` gives."""
    bearing = {'name': f'{name}_a', 'type': 'angle', 'unit': 'rad', 'tolerance': 0.2}
    distance = {'name': f'{name}_d', 'unit': 'm', 'tolerance': 0.6} | of_distance
    return [feature | {'optional': True} for feature in (bearing, distance)]


def steer(bearing: float) -> str:
    """Return the gait that brings an AIBO to a goal."""
    return 'forward' if abs(bearing) <= _AHEAD else 'left' if bearing > 0 else 'right'
