"""Gymnasium's control tasks, each with a scripted teacher."""

from __future__ import annotations

import math
from abc import abstractmethod
from functools import cached_property
from itertools import count
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.box2d.lunar_lander import heuristic

from cba_lci.lesson import World
from cba_learner import Task

from . import Chooser, Course

_EPISODES = 15


class Control(Course):
    """The score is the median return over 15 episodes."""

    environment: str
    measure = 'median return'

    @abstractmethod
    def teacher(self, env: Any, state: list[float]) -> int:
        """Return the position of the right action."""

    def state(self, observation: Any) -> list[float]:
        """Return an observation's features."""
        return observation.tolist()

    def command(self, action: int) -> Any:
        """Return what the environment takes for an action."""
        return action

    def make(self) -> Any:
        """Return a new environment."""
        return gymnasium.make(self.environment, disable_env_checker=True)

    def world(self) -> World:
        return Episodes(self)

    def examine(self, choose: Chooser) -> tuple[float, bool]:
        first = 1_000_000 + _EPISODES * self.seed
        running = {i: env.reset(seed=first + i)[0] for i, env in enumerate(self._envs)}
        returns = np.zeros(_EPISODES)
        while running:
            actions = choose(np.array([self.state(seen) for seen in running.values()]))
            for i, action in zip(list(running), actions.tolist(), strict=True):
                running[i], reward, ended, cut, _ = self._envs[i].step(self.command(action))
                returns[i] += reward
                if ended or cut:
                    del running[i]
        median = float(np.median(returns))
        return median, median >= self.bar

    @cached_property
    def _envs(self) -> list[Any]:
        return [self.make() for _ in range(_EPISODES)]


class Episodes:
    """A world that begins a new episode whenever one ends."""

    def __init__(self, course: Control) -> None:
        self._course, self._env = course, course.make()
        self._seeds = count(1000 * course.seed)
        self._state = course.state(self._env.reset(seed=next(self._seeds))[0])

    def sense(self) -> dict[str, float]:
        return dict(zip(self._course.task.feature_names, self._state, strict=True))

    def right_action(self) -> str:
        return self._course.task.action_names[self._course.teacher(self._env, self._state)]

    def act(self, action: str) -> None:
        command = self._course.command(self._course.task.action_index(action))
        observation, _, ended, cut, _ = self._env.step(command)
        if ended or cut:
            observation, _ = self._env.reset(seed=next(self._seeds))
        self._state = self._course.state(observation)


class Lander(Control):
    """LunarLander, taught by Gymnasium's own heuristic."""

    environment = 'LunarLander-v3'
    bar = 200
    task = Task.from_dict(
        {
            'features': [
                *('x', 'y', 'vx', 'vy', 'tilt', 'spin'),
                *({'name': leg, 'type': 'boolean'} for leg in ('left_leg', 'right_leg')),
            ],
            'actions': ['coast', 'left', 'main', 'right'],
        }
    )

    def teacher(self, env: Any, state: list[float]) -> int:
        return int(heuristic(env, state))


class Pendulum(Control):
    """Swinging a weak pendulum up and balancing it: an angle, and curved boundaries."""

    environment = 'Pendulum-v1'
    bar = -200
    task = Task.from_dict(
        {
            'features': [{'name': 'angle', 'type': 'angle'}, 'speed'],
            'actions': ['clockwise', 'coast', 'anticlockwise'],
        }
    )

    def teacher(self, env: Any, state: list[float]) -> int:
        angle, speed = state
        if abs(angle) < 0.5:
            push = -(5 * angle + speed)
        else:
            lacking = 15 * (1 - math.cos(angle)) - speed**2 / 2
            push = math.copysign(1, speed) * lacking / 4
        return 1 + (push > 0.2) - (push < -0.2)

    def state(self, observation: Any) -> list[float]:
        cosine, sine, speed = observation.tolist()
        return [math.atan2(sine, cosine), speed]

    def command(self, action: int) -> Any:
        return [2.0 * (action - 1)]
