"""A courier robot: every type of feature, mixed units, irrelevant features and rare actions."""

from __future__ import annotations

import cmath
import math
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from cba_lci.lesson import World
from cba_learner import Task
from cba_learner.encoding import Floats, Integers, codes

from . import Chooser, Course

_SIGHT = math.radians(100)
_FLOORS = ['tile', 'carpet', 'wood']
_KINDS = ['letter', 'parcel', 'fragile']


class Depot:
    """The robot finds a target, drives up to it, and picks up or hands over a load."""

    def __init__(self, seed: str) -> None:
        self._rng = Random(seed)
        self._loaded, self._battery = False, 12.6
        self._next_target()
        self._state = self._measure()

    def sense(self) -> dict[str, Any]:
        return self._state

    def right_action(self) -> str:
        bearing, distance = self._state['bearing'], self._state['distance']
        if self._battery < 11.2 and not self._loaded:
            return 'swap_battery'
        if bearing is None:
            return 'left'
        if distance < 600:
            return 'pick' if not self._loaded else 'hand' if self._kind == 'fragile' else 'drop'
        return 'left' if bearing > 20 else 'right' if bearing < -20 else 'forward'

    def act(self, action: str) -> None:
        self._battery = 12.6 if action == 'swap_battery' else max(self._battery - 0.012, 10.5)
        self._patience -= 1
        if action == 'forward':
            self._target -= self._rng.uniform(0.2, 0.4)
        turn = {'left': -0.4, 'right': 0.4}.get(action, 0.0) + self._rng.gauss(0, 0.08)
        self._target *= cmath.rect(1, turn)
        served = action in (('hand', 'drop') if self._loaded else ('pick',))
        if served and abs(self._target) < 0.6:
            self._loaded = not self._loaded
            self._next_target()
        elif not self._patience:
            self._next_target()
        self._state = self._measure()

    def _next_target(self) -> None:
        self._target = cmath.rect(self._rng.uniform(1, 5), self._rng.uniform(-math.pi, math.pi))
        self._kind, self._floor = self._rng.choice(_KINDS), self._rng.choice(_FLOORS)
        self._patience = 60

    def _measure(self) -> dict[str, Any]:
        distance, bearing = cmath.polar(self._target)
        seen, rng = abs(bearing) < _SIGHT, self._rng
        return {
            'bearing': math.degrees(bearing) if seen else None,
            'distance': 1000 * distance if seen else None,
            'loaded': self._loaded,
            'kind': self._kind,
            'battery': self._battery,
            'floor': self._floor,
            'compass': rng.uniform(-math.pi, math.pi),
            'pressure': rng.gauss(101_325, 40),
            'signal': rng.gauss(-60, 8) if rng.random() < 0.8 else None,
            'lamp': rng.random() < 0.5,
        }


class Courier(Course):
    """Each action counts alike in the exam, however rare it is."""

    measure = 'error rate, mean over actions'
    bar = 0.1
    task = Task.from_dict(
        {
            'features': [
                {'name': 'bearing', 'type': 'angle', 'unit': 'deg', 'optional': True},
                {'name': 'distance', 'unit': 'mm', 'optional': True},
                {'name': 'loaded', 'type': 'boolean'},
                {'name': 'kind', 'type': 'discrete', 'values': _KINDS},
                {'name': 'battery', 'unit': 'V'},
                {'name': 'floor', 'type': 'discrete', 'values': _FLOORS},
                {'name': 'compass', 'type': 'angle'},
                {'name': 'pressure', 'unit': 'Pa'},
                {'name': 'signal', 'unit': 'dBm', 'optional': True},
                {'name': 'lamp', 'type': 'boolean'},
            ],
            'actions': ['forward', 'left', 'right', 'pick', 'drop', 'hand', 'swap_battery'],
        }
    )

    def world(self) -> World:
        return Depot(f'lesson {self.seed}')

    def examine(self, choose: Chooser) -> tuple[float, bool]:
        rows, right = self._exam
        error = float((np.bincount(right, choose(rows) != right) / np.bincount(right)).mean())
        return error, error <= self.bar

    @cached_property
    def _exam(self) -> tuple[Floats, Integers]:
        depot, rows, right = Depot(f'exam {self.seed}'), [], []
        for _ in range(4000):
            rows.append(codes(self.task, depot.sense()))
            right.append(self.task.action_index(depot.right_action()))
            depot.act(depot.right_action())
        return np.array(rows), np.array(right)
