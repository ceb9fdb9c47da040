"""A Gymnasium environment in a task's terms, as one episode after another."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

import gymnasium
from gymnasium import spaces

from cba_learner.errors import InputError
from cba_learner.task import Task
from cba_robot_bridges.sensing import sensed


class Episodes:
    """Features and actions are matched by their order. `state` is the newest observation."""

    def __init__(self, name: str, options: Mapping[str, Any], seed: int, task: Task) -> None:
        # Frames are drawn in memory, so pygame must not look for a screen or a loudspeaker.
        for device in ('VIDEO', 'AUDIO'):
            os.environ.setdefault(f'SDL_{device}DRIVER', 'dummy')
        self._env = env = _make(name, options)
        self._task = task
        self._names = [feature.name for feature in sensed(task)]
        actions, seen = env.action_space, env.observation_space
        if not isinstance(actions, spaces.Discrete):
            raise InputError(f'{name} needs discrete actions, but has {actions}')
        if actions.n != len(task.actions):
            raise InputError(f'{name} has {actions.n} actions, but the task {len(task.actions)}')
        if seen.shape is None or len(seen.shape) != 1:
            raise InputError(f'{name} needs a vector as its observation, but has {seen!s:.80}')
        if seen.shape[0] != len(self._names):
            cause = f'{seen.shape[0]} values, but the task has {len(self._names)} features'
            raise InputError(f'{name} observes {cause}')
        self._first_action = int(actions.start)
        self.frame_rate = float(env.metadata.get('render_fps') or 10)
        self._return = 0.0
        self._see(env.reset(seed=seed)[0])

    def step(self, action: str) -> float | None:
        """Take a step. If that ends the episode, start the next and give the old one's return."""
        number = self._first_action + self._task.action_index(action)
        observation, reward, terminated, truncated, _ = self._env.step(number)
        self._return += float(reward)
        if not (terminated or truncated):
            self._see(observation)
            return None
        total, self._return = self._return, 0.0
        self._see(self._env.reset()[0])
        return total

    def frame(self) -> Any:
        """Return rows of RGB pixels, or None if the environment draws none."""
        return self._env.render() if self._env.render_mode == 'rgb_array' else None

    def close(self) -> None:
        """Release the environment."""
        self._env.close()

    def _see(self, observation: Any) -> None:
        self.state = dict(zip(self._names, map(float, observation), strict=True))


def _make(name: str, options: Mapping[str, Any]) -> Any:
    try:
        env = gymnasium.make(name, **options)
        if 'rgb_array' in env.metadata.get('render_modes', ()) and 'render_mode' not in options:
            env.close()
            env = gymnasium.make(name, render_mode='rgb_array', **options)
    except (gymnasium.error.Error, ImportError, TypeError) as error:
        raise InputError(f'Gymnasium cannot make {name!r}: {error}') from None
    return env
