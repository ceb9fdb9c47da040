"""The highway of the first paper."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from cba_lci.lesson import World
from cba_learner import Task
from cba_learner.encoding import Floats
from cba_sim_driving.evaluation import STEPS, Drive, drive
from cba_sim_driving.highway import CENTRE, LANES, SHIFTS, TASK, Highway
from cba_sim_driving.teacher import TaughtHighway, right_action

from . import Chooser, Course


class Driving(Course):
    """Gives the figures of `cba_sim_driving.evaluation.evaluate`, from one call of the policy.

    Traffic takes no notice of our car, so every state that a drive can meet is known beforehand.
    """

    task = Task.from_dict(TASK)
    measure = 'collision rate'
    bar = 0.019

    def world(self) -> World:
        return TaughtHighway(self.seed)

    def examine(self, choose: Chooser) -> tuple[float, bool]:
        own = self.drive(choose)
        alike = own.lane_distance(self.teachers_drive) <= 0.15
        return own.collision_rate, alike and own.collision_rate <= self.bar

    def drive(self, choose: Chooser) -> Drive:
        """Drive the evaluation road."""
        states, contacts = self._road
        shifts = np.array([SHIFTS[name] for name in self.task.action_names])
        moves = shifts[choose(states)].reshape(STEPS, len(LANES))
        lane, lanes = CENTRE, []
        for targets in (moves + LANES).clip(LANES[0], LANES[-1]).tolist():
            lane = targets[lane]
            lanes.append(lane)
        shares = np.bincount(lanes, minlength=len(LANES)) / STEPS
        return Drive(float(contacts[np.arange(STEPS), lanes].mean()), tuple(shares.tolist()))

    @cached_property
    def teachers_drive(self) -> Drive:
        """How the scripted teacher drives the evaluation road."""
        return drive(right_action, f'evaluation {self.seed}')

    @cached_property
    def _road(self) -> tuple[Floats, Floats]:
        """The state before each step in each lane, and whether ending it there is a collision."""
        road, states, contacts = Highway(f'evaluation {self.seed}'), [], []
        for _ in range(STEPS):
            _, *distances = road.sense().values()
            states += [[lane, *distances] for lane in LANES]
            road.act('forward')
            for lane in LANES:
                road.lane = lane
                contacts.append(road.colliding)
        return np.array(states), np.array(contacts, float).reshape(STEPS, len(LANES))
